import which from 'which';
import type { Engine } from '../contract/scenario.js';
import { InputError } from '../plumbing/input-error.js';
import { PeerConnection, patient } from './peer-connection.js';
import type { PeerDriver } from './peer-driver.js';
import { plainLaunch } from './peer-driver.js';

export function findProgram(program: string): string | undefined {
  return which.sync(program, { nothrow: true }) ?? undefined;
}

/** Starts the program once, to learn which engine it is. */
export async function findEngine(program: string, driver: PeerDriver): Promise<Engine> {
  const path = findProgram(program);
  if (path === undefined) throw new InputError(`The engine ${program} was not found.`);
  const peer = new PeerConnection(driver, plainLaunch({ path, name: program }));
  try {
    const { engine } = await peer.request('boot', peer.launch.environment, patient());
    return { path, name: engine };
  } catch (error) {
    const cause = (error as Error).message;
    throw new InputError(`The engine ${program} cannot run a peer; use Node or Bun. ${cause}`);
  } finally {
    peer.kill();
  }
}
