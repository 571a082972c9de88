import { basename } from 'node:path';
import type { BuildDifference } from '../../contract/differences.js';
import type { RuntimeLink } from '../../contract/driver-link.js';
import { InputError } from '../../plumbing/input-error.js';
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
export interface Variant {
  build?: BuildDifference;
  /** The byte that local variables start as. */
  fill?: number;
}

/** What all module instances of one peer have prepared, by what it was prepared from. */
const PREPARED = Symbol.for('lockcheck.preparedPrograms');
const shared = globalThis as { [PREPARED]?: Map<string, unknown> };
shared[PREPARED] ??= new Map();
const prepared = shared[PREPARED];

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
    const toolchain = build && (await toolchainFor(build, program, link.startTimer));
    return {
      name: `${basename(pathOf(program.sources[0]))} (${build ?? program.compiler ?? 'c++'})`,
      path: await buildProgram(program, link.startTimer, toolchain),
      target: toolchain?.target,
    };
  });
}

export async function startProgram(
  { program, args = [], runner = [], cwd, env }: NativeProgram,
  { build, fill }: Variant,
  link: RuntimeLink,
): Promise<Connection> {
  const { name, path, target } = await locate(program, build, link);
  const provisions = await once(['provisions', target], link, () => provide(link, target));
  const [file, ...words] = [...runner, target?.emulator ?? [], path, ...args].flat();
  const variables = { ...process.env, LOCKCHECK_FILL: fill?.toString(), ...env };
  const launch = { file, args: words, cwd: cwd && pathOf(cwd), env: variables };
  return Connection.open([...runner.slice(0, 1), name].join(' '), launch, provisions, link);
}
