import { fileURLToPath } from 'node:url';
import { Connection } from './connection.js';

/** How to start one peer's build. */
export interface NativeProgram {
  /** A name on the PATH, an absolute path, or `new URL('./build/game', import.meta.url)`. */
  program: string | URL;
  args?: readonly string[];
  /** Default: the folder that lockcheck was started in. */
  cwd?: string | URL;
  /** Added to the peer's own variables. */
  env?: Readonly<Record<string, string>>;
}

interface Lease {
  connection: Connection;
  /** Keeps the program for a later match, unless it has failed. */
  release(): void;
}

interface IdleProgram {
  owner: symbol;
  key: string;
  connection: Connection;
}

const IDLE_PROGRAMS_MAX = 8;

// A program lasts as long as a module instance would: `history` reaches its static state, and a
// late joiner gets a new one. The list is shared so that abandoned instances' programs are stopped.
const THIS_INSTANCE = Symbol('module instance');
const IDLE = Symbol.for('lockcheck.idlePrograms');
const shared = globalThis as { [IDLE]?: IdleProgram[] };
shared[IDLE] ??= [];
const idle = shared[IDLE];

const pathOf = (place: string | URL) => (typeof place === 'string' ? place : fileURLToPath(place));

/** The program that this module instance last started in the same way, or else a new one. */
export async function leaseProgram({
  program,
  args = [],
  cwd,
  env,
}: NativeProgram): Promise<Lease> {
  const launch = { file: pathOf(program), args, cwd: cwd && pathOf(cwd), env };
  const key = JSON.stringify(launch);
  const index = idle.findIndex((entry) => entry.owner === THIS_INSTANCE && entry.key === key);
  const connection =
    index < 0 ? await Connection.open(launch) : idle.splice(index, 1)[0].connection;
  connection.process.setIdle(false);
  let isReleased = false;
  return {
    connection,
    release() {
      if (isReleased || connection.process.isStopped) return;
      isReleased = true;
      connection.process.log = '';
      connection.process.setIdle(true);
      idle.push({ owner: THIS_INSTANCE, key, connection });
      if (idle.length > IDLE_PROGRAMS_MAX) idle.shift()?.connection.process.stop();
    },
  };
}
