import { pathOf, startPlainTimer } from './build-cache.js';
import { compile, HEADER_FOLDER } from './compile.js';

/** A program that lockcheck compiles, with a compiler that takes GCC's flags. */
export interface NativeBuild {
  sources: readonly (string | URL)[];
  /** Default: `c++`. */
  compiler?: string;
  /** They come after `-std=c++17 -O2 -g`, and so can replace those. */
  flags?: readonly string[];
}

export function buildProgram(
  { sources, compiler = 'c++', flags = [] }: NativeBuild,
  startTimer = startPlainTimer,
) {
  const usual = ['-std=c++17', '-O2', '-g', '-pthread', '-I', HEADER_FOLDER];
  return compile(compiler, [...usual, ...sources.map(pathOf), ...flags], startTimer);
}
