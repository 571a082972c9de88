import type { RuntimeLink } from '../../contract/driver-link.js';
import { inChosenBuild } from './choose-build.js';
import type { Connection } from './connection.js';
import { type NativeProgram, startProgram, type Variant } from './start-program.js';

interface Lease {
  connection: Connection;
  /** Keeps the program for a later match, unless it has failed. */
  release(): void;
}

/** Enough for each build of one game, and a few abandoned ones. */
const IDLE_PROGRAMS_MAX = 12;

// A program lasts as long as a module instance would: `history` reaches its static state, and a
// late joiner gets a new one. The list is shared so that abandoned instances' programs are stopped.
const THIS_INSTANCE = Symbol('module instance');
const IDLE = Symbol.for('lockcheck.idlePrograms');
const shared = globalThis as { [IDLE]?: { owner: symbol; key: string; connection: Connection }[] };
shared[IDLE] ??= [];
const idle = shared[IDLE];

async function lease(program: NativeProgram, variant: Variant, link: RuntimeLink): Promise<Lease> {
  // These flags are set at the start, and can change from match to match.
  const flags = ['ftz', 'daz'].filter((flag) => link.differences.includes(flag));
  const key = JSON.stringify([program, variant, flags]);
  const index = idle.findIndex((entry) => entry.owner === THIS_INSTANCE && entry.key === key);
  const connection =
    index < 0 ? await startProgram(program, variant, link) : idle.splice(index, 1)[0].connection;
  connection.serve(link);
  let isReleased = false;
  return {
    connection,
    release() {
      if (isReleased || connection.process.isStopped) return;
      isReleased = true;
      connection.process.log = '';
      connection.process.setIdle(true);
      idle.push({ owner: THIS_INSTANCE, key, connection });
      if (idle.length > IDLE_PROGRAMS_MAX) idle.shift()?.connection.stop();
    },
  };
}

/** The program that this module instance last started in the same way, or else a new one. */
export const leaseProgram = (program: NativeProgram, seed: number, link: RuntimeLink) =>
  inChosenBuild(program, seed, link, (variant) => lease(program, variant, link));
