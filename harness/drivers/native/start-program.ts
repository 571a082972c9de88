import { basename } from 'node:path';
import type { BuildDifference } from '../../contract/differences.js';
import type { RuntimeLink } from '../../contract/driver-link.js';
import { InputError } from '../../plumbing/input-error.js';
import { perProcess } from '../../plumbing/per-process.js';
import { pathOf } from './build-cache.js';
import { Connection } from './connection.js';
import { provide } from './preload.js';
import { buildProgram, type NativeBuild, type Target, toolchainFor } from './toolchains.js';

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

/** How a peer's program departs from the one that the subject names. */
interface Variant {
  build?: BuildDifference;
  /** The byte that local variables start as. */
  fill?: number;
}

/** What all module instances of one peer have prepared, by what it was prepared from. */
const prepared = perProcess('preparedPrograms', () => new Map<string, unknown>());

/** Enough for each build of one game, and a few abandoned ones. */
const IDLE_PROGRAMS_MAX = 12;
// A program lasts as long as a module instance would: `history` reaches its static state, and a
// late joiner gets a new one. The list is shared so that abandoned instances' programs are stopped.
const THIS_INSTANCE = Symbol('module instance');
const idle = perProcess(
  'idlePrograms',
  (): { owner: symbol; key: string; connection: Connection }[] => [],
);

async function once<Result>(from: unknown[], link: RuntimeLink, prepare: () => Promise<Result>) {
  const key = JSON.stringify(from);
  // It starts only once the link waits, or what it meets would count as the game's.
  if (!prepared.has(key)) prepared.set(key, await link.waitFor(Promise.resolve().then(prepare)));
  return prepared.get(key) as Result;
}

export const isReadyMade = (program: NativeProgram['program']) =>
  typeof program === 'string' || program instanceof URL;

/** Builds it, if it is sources. */
export async function locate(
  program: NativeProgram['program'],
  build: BuildDifference | undefined,
  link: RuntimeLink,
): Promise<{ name: string; path: string; target?: Target }> {
  if (isReadyMade(program)) return { name: pathOf(program), path: pathOf(program) };
  if (!Array.isArray(program?.sources) || program.sources.length === 0) {
    throw new InputError('"program" must be a name, a path, a URL or { sources: [file, …] }.');
  }
  return once(['program', program, build], link, async () => {
    const toolchain = build && (await toolchainFor(build, program));
    return {
      name: `${basename(pathOf(program.sources[0]))} (${build ?? program.compiler ?? 'c++'})`,
      path: await buildProgram(program, toolchain),
      target: toolchain?.target,
    };
  });
}

async function startProgram(
  { program, args = [], runner = [], cwd, env }: NativeProgram,
  { build, fill }: Variant,
  link: RuntimeLink,
): Promise<Connection> {
  const { name, path, target } = await locate(program, build, link);
  const provisions = await once(['provisions', target], link, () => provide(target));
  const [file, ...words] = [...runner, target?.emulator ?? [], path, ...args].flat();
  const variables = { ...process.env, LOCKCHECK_FILL: fill?.toString(), ...env };
  const launch = { file, args: words, cwd: cwd && pathOf(cwd), env: variables };
  return Connection.open([...runner.slice(0, 1), name].join(' '), launch, provisions, link);
}

/** The program that this module instance last started in the same way, or else a new one. */
export async function leaseProgram(program: NativeProgram, variant: Variant, link: RuntimeLink) {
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
    /** Keeps the program for a later match, unless it has failed. */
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
