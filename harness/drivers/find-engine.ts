import which from 'which';
import type { Engine } from '../contract/scenario.js';
import { InputError } from '../plumbing/input-error.js';
import {
  BROWSER_PROGRAMS,
  type BrowserName,
  browserNameOf,
  LIBRARY,
  libraryVersion,
} from './browser/browser.js';
import { PeerConnection, patient } from './peer-connection.js';
import { type PeerDriver, plainLaunch } from './peer-driver.js';

/** That of the harness, and so of every first peer. */
export const OWN_ENGINE = `node${Number.parseInt(process.versions.node, 10)}`;

export function findProgram(program: string): string | undefined {
  const names = Object.hasOwn(BROWSER_PROGRAMS, program)
    ? BROWSER_PROGRAMS[program as BrowserName]
    : [program];
  return names.map((name) => which.sync(name, { nothrow: true })).find(Boolean) ?? undefined;
}

/** What must still be installed before a peer can run on the engine. */
export function missingFor(engine: string): string[] {
  const path = findProgram(engine);
  if (path === undefined) return [engine];
  return browserNameOf(path) && !libraryVersion() ? [LIBRARY] : [];
}

/** Starts the program once, to learn which engine it is. */
export async function findEngine(program: string, driver: PeerDriver): Promise<Engine> {
  const path = findProgram(program);
  if (path === undefined)
    throw new InputError(`The engine ${program} was not found. Install it, or give its path.`);
  if (missingFor(path).length > 0) {
    throw new InputError(
      `A browser peer needs ${LIBRARY}. Run: npm install --save-dev ${LIBRARY}@24`,
    );
  }
  const peer = new PeerConnection(driver, plainLaunch({ path, name: program }));
  try {
    const { engine } = await peer.request('boot', peer.launch.environment, patient());
    return { path, name: engine };
  } catch (error) {
    const cause = (error as Error).message;
    throw new InputError(
      `The engine ${program} cannot run a peer; use Node, Bun, Chromium or Firefox. ${cause}`,
    );
  } finally {
    peer.kill();
  }
}
