import which from 'which';
import { InputError } from '../plumbing/input-error.js';
import { PeerProcess, plainLaunch } from './node/peer-process.js';
import { patient } from './seat.js';

/** A JavaScript runtime for the second peer. */
export interface Engine {
  path: string;
  /** `bun`, or `node` and its major version. A case records this, and finds it on the PATH. */
  name: string;
}

export function findProgram(program: string): string | undefined {
  return which.sync(program, { nothrow: true }) ?? undefined;
}

/** Starts the program once, to learn which engine it is. */
export async function findEngine(program: string, runtimePath: string): Promise<Engine> {
  const path = findProgram(program);
  if (path === undefined) throw new InputError(`The engine ${program} was not found.`);
  const launch = plainLaunch(runtimePath, path);
  const peer = new PeerProcess(launch);
  try {
    const { engine } = await peer.request('boot', launch.environment, patient());
    return { path, name: engine };
  } catch (error) {
    const cause = (error as Error).message;
    throw new InputError(`The engine ${program} cannot run a peer; use Node or Bun. ${cause}`);
  } finally {
    peer.kill();
  }
}
