// How a subject's sources are built: in the usual way, and under each build difference.
import * as fs from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import which from 'which';
import type { BuildDifference } from '../../contract/differences.js';
import { InputError } from '../../plumbing/input-error.js';
import { cached, digestOf, pathOf, runTool } from './build-cache.js';
import { compile, HEADER_FOLDER, versionOf } from './compile.js';

/** A program that lockcheck compiles, with a compiler that takes GCC's flags. */
export interface NativeBuild {
  sources: readonly (string | URL)[];
  /** Default: `c++`. */
  compiler?: string;
  /** They come after `-std=c++17 -O2 -g`, and so can replace those. */
  flags?: readonly string[];
}

/** A processor that is not this machine's. */
export interface Target {
  cCompiler: string;
  /** For all that is built for it, the preloaded library too. */
  flags: string[];
  emulator?: string;
}

interface Toolchain {
  compiler: string;
  /** They come after the game's own. */
  flags: string[];
  /** Local variables start as bytes of a pattern, and not as zero. */
  fillsLocals?: boolean;
  target?: Target;
}

/** What a compiler says of itself. */
interface Traits {
  macros: string[];
  /** Those that make local variables start as zero, if it has any. */
  zeroFlags: string[];
}

const ZERO = '-ftrivial-auto-var-init=zero';
/** Clang before version 16 wants the second. */
const WAYS_TO_ZERO = [
  [ZERO],
  [ZERO, '-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang'],
  [],
];
const FILLER = pathOf(new URL('linked/fill-locals.cpp', import.meta.url));
/** Each function then calls the filler first, and starts in the way that the filler reads. */
const FILLER_FLAGS = ['-pg', '-mfentry', '-fno-omit-frame-pointer', '-fno-stack-clash-protection'];

function installed(program: string): string {
  const found = which.sync(program, { nothrow: true });
  if (found === null) throw new InputError(`${program} is not installed`);
  return found;
}

async function traitsOf(compiler: string): Promise<Traits> {
  const found = installed(compiler);
  async function ask(path: string): Promise<void> {
    const empty = `${path}.cpp`;
    fs.writeFileSync(empty, '');
    let traits: Traits = { macros: [], zeroFlags: [] };
    for (const zeroFlags of WAYS_TO_ZERO) {
      const text = await runTool(compiler, [...zeroFlags, '-Werror', '-dM', '-E', empty]).catch(
        () => '',
      );
      traits = { macros: text.match(/(?<=^#define )\w+/gm) ?? [], zeroFlags };
      if (traits.macros.length > 0) break;
    }
    fs.writeFileSync(path, JSON.stringify(traits));
  }
  const name = `${digestOf([found, versionOf(found)])}.traits`;
  return JSON.parse(fs.readFileSync(await cached(name, ask), 'utf8'));
}

/** Linked to the cross compiler's own C library, so that the preloaded library can come before it. */
async function crossToolchain(prefix: string, loader: string, flags: string[], emulator?: string) {
  const compiler = `${prefix}-g++`;
  installed(compiler);
  if (emulator) installed(emulator);
  const found = (await runTool(compiler, [`-print-file-name=${loader}`])).trim();
  if (!isAbsolute(found)) throw new InputError(`${compiler} has no ${loader}`);
  const libraries = resolve(dirname(found));
  const linking = `-Wl,--dynamic-linker=${join(libraries, loader)},-rpath,${libraries},--disable-new-dtags`;
  const target = { cCompiler: `${prefix}-gcc`, flags: [...flags, linking], emulator };
  return { compiler, flags: target.flags, target };
}

/** The toolchain of a difference. If the machine has none, an `InputError` says why, as a clause. */
export async function toolchainFor(
  difference: BuildDifference,
  { compiler = 'c++', flags = [] }: NativeBuild,
): Promise<Toolchain> {
  const { macros } = await traitsOf(compiler);
  const has = (macro: string) => macros.includes(macro);
  switch (difference) {
    case 'debug-build':
      return { compiler, flags: ['-O0'] };
    case 'unset-locals': {
      // A compiler has one pattern only, which makes every integer negative.
      const canFill = has('__x86_64__') && has('__linux__');
      const more = canFill ? [...FILLER_FLAGS, FILLER] : ['-ftrivial-auto-var-init=pattern'];
      return { compiler, flags: ['-O0', ...more], fillsLocals: true };
    }
    case 'other-compiler': {
      const other = has('__clang__') ? 'g++' : 'clang++';
      const isClang = (await traitsOf(other)).macros.includes('__clang__');
      if (isClang === has('__clang__')) throw new InputError(`${other} is the same compiler here`);
      return { compiler: other, flags: [] };
    }
    case 'other-library': {
      installed('clang++');
      const hasLlvms = has('__APPLE__') || flags.includes('-stdlib=libc++');
      return { compiler: 'clang++', flags: [hasLlvms ? '-stdlib=libstdc++' : '-stdlib=libc++'] };
    }
    case '32-bit-build':
      // As on 32-bit Windows and Android. The x87 unit would change most sums of floats.
      return crossToolchain('i686-linux-gnu', 'ld-linux.so.2', ['-msse2', '-mfpmath=sse']);
    case 'arm-build':
      if (flags.some((flag) => /^-fsanitize=.*(address|thread|memory|leak)/.test(flag))) {
        throw new InputError('its sanitizer does not run under an emulator');
      }
      return crossToolchain('aarch64-linux-gnu', 'ld-linux-aarch64.so.1', [], 'qemu-aarch64');
  }
}

export async function buildProgram(
  { sources, compiler: own = 'c++', flags = [] }: NativeBuild,
  toolchain?: Toolchain,
): Promise<string> {
  const compiler = toolchain?.compiler ?? own;
  // With zeros in all other builds, an unset variable shows under one difference, and always alike.
  const zeroes = !toolchain?.fillsLocals && which.sync(compiler, { nothrow: true }) !== null;
  const { zeroFlags = [] } = zeroes ? await traitsOf(compiler) : {};
  const usual = ['-std=c++17', '-O2', '-g', '-pthread', ...zeroFlags, '-I', HEADER_FOLDER];
  // Another compiler's warnings are no reason to leave it out.
  const last = toolchain ? [...toolchain.flags, '-w'] : [];
  return compile(compiler, [...usual, ...sources.map(pathOf), ...flags, ...last]);
}
