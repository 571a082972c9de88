import { basename } from 'node:path';
import type { RuntimeLink } from '../../contract/driver-link.js';
import { InputError } from '../../plumbing/input-error.js';
import { pathOf } from './build-cache.js';
import { Connection } from './connection.js';
import { type Provisions, provide } from './preload.js';
import { buildProgram, type NativeBuild } from './toolchains.js';

/** How to start one peer's build. */
export interface NativeProgram {
  /**
   * A name on the PATH, an absolute path, `new URL('./build/game', import.meta.url)`, or sources for
   * lockcheck to compile.
   */
  program: string | URL | NativeBuild;
  args?: readonly string[];
  /** A command to start it under, such as `['qemu-aarch64']`. */
  runner?: readonly string[];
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

/** What all module instances of one peer share. */
interface Pool {
  idle: { owner: symbol; key: string; connection: Connection }[];
  builds: Map<string, string>;
  provisions?: Provisions;
}

const IDLE_PROGRAMS_MAX = 8;

// A program lasts as long as a module instance would: `history` reaches its static state, and a
// late joiner gets a new one. The list is shared so that abandoned instances' programs are stopped.
const THIS_INSTANCE = Symbol('module instance');
const POOL = Symbol.for('lockcheck.programPool');
const shared = globalThis as { [POOL]?: Pool };
shared[POOL] ??= { idle: [], builds: new Map() };
const pool = shared[POOL];

async function locate(program: NativeProgram['program'], link: RuntimeLink) {
  if (typeof program === 'string' || program instanceof URL) {
    return { name: pathOf(program), path: pathOf(program) };
  }
  if (!Array.isArray(program?.sources) || program.sources.length === 0) {
    throw new InputError('"program" must be a name, a path, a URL or { sources: [file, …] }.');
  }
  const key = JSON.stringify(program);
  const path = pool.builds.get(key) ?? (await link.waitFor(buildProgram(program, link.startTimer)));
  pool.builds.set(key, path);
  return { name: `${basename(pathOf(program.sources[0]))} (${program.compiler ?? 'c++'})`, path };
}

async function start(
  { program, args = [], runner = [], cwd, env }: NativeProgram,
  link: RuntimeLink,
) {
  const { name, path } = await locate(program, link);
  pool.provisions ??= await link.waitFor(provide(link));
  const [file, ...words] = [...runner, path, ...args];
  const launch = { file, args: words, cwd: cwd && pathOf(cwd), env: { ...process.env, ...env } };
  return Connection.open([...runner.slice(0, 1), name].join(' '), launch, pool.provisions, link);
}

/** The program that this module instance last started in the same way, or else a new one. */
export async function leaseProgram(program: NativeProgram, link: RuntimeLink): Promise<Lease> {
  const { idle } = pool;
  // These flags are set at the start, and can change from match to match.
  const flags = ['ftz', 'daz'].filter((flag) => link.differences.includes(flag));
  const key = JSON.stringify([program, flags]);
  const index = idle.findIndex((entry) => entry.owner === THIS_INSTANCE && entry.key === key);
  const connection = index < 0 ? await start(program, link) : idle.splice(index, 1)[0].connection;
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
