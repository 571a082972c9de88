// From a native stack, or a sanitizer's report, to lines of the game's source.
import { basename, resolve } from 'node:path';
import type { SourcePlace } from '../../contract/driver-link.js';
import { runTool } from './build-cache.js';

export interface NativeFrame extends SourcePlace {
  /** The function, if it is known. */
  name: string;
}

const SYSTEM_LIBRARY =
  /^lib(c|m|stdc\+\+|c\+\+|c\+\+abi|gcc_s|unwind|pthread|[a-z]+san)[.-]|^(ld-|linux-vdso)/;
const NOT_THE_GAMES =
  /^\/(usr\/([\w-]+-linux-gnu\/)?(include|lib)|rustc)\/|\/include\/c\+\+\/|\/lockcheck\.hpp$|\/(libsanitizer|compiler-rt|sysdeps|csu)\/|\/\.rustup\//;
const SANITIZER_HEADLINE = /\b(?:ERROR|WARNING): \w+Sanitizer: .*|^.*: runtime error: .*/m;
const SANITIZER_FRAME =
  /^ *#\d+ (?:0x\w+ +)?(?:in )?(.*?) ?(?:(\S+?):(\d+)(?::(\d+))?)?(?: ?\((\S+)\+(0x\w+)\).*)?$/;
const REPORT_LINES_MAX = 60;

/** By `offset module`. Inlining makes several frames of one address. */
const known = new Map<string, NativeFrame[]>();

/** Where a build has no line numbers, the module and the offset tell frames apart. */
const withoutLine = (module: string, offset: string, name: string): NativeFrame => ({
  name,
  file: `${basename(module)}+${offset}`,
  line: 0,
  column: 0,
});

async function lookUp(module: string, offsets: string[]): Promise<void> {
  const flags = ['--addresses', '--functions', '--inlines', '--demangle', '-e', module];
  const output = await runTool('addr2line', [...flags, ...offsets]).catch(() => '');
  const answers = output.split(/^0x\w+\n/m).slice(1);
  for (const [index, offset] of offsets.entries()) {
    const pairs = [...(answers[index] ?? '??\n??:0').matchAll(/^(.*)\n(.*):(\d+|\?)/gm)];
    const frames = pairs.map(([, found, file, line]) => {
      const name = found === '??' ? '' : found;
      if (!(Number(line) > 0)) return withoutLine(module, `0x${offset}`, name);
      return { name, file: resolve(file), line: Number(line), column: 0 };
    });
    known.set(`${offset} ${module}`, frames);
  }
}

/** Those with a line, if any has one, since a frame without one is then in a library. */
function ownFrames(frames: NativeFrame[]): NativeFrame[] {
  const own = frames.filter(
    ({ file, name }) => !NOT_THE_GAMES.test(file) && !/^(std|lockcheck)::/.test(name),
  );
  return own.some(({ line }) => line > 0) ? own.filter(({ line }) => line > 0) : own;
}

/** The game's own frames, innermost first, of a stack that the preloaded library has reported. */
export async function framesOf(stack: readonly string[]): Promise<NativeFrame[]> {
  const unknown = new Map<string, string[]>();
  for (const address of stack) {
    const [, offset, module] = /^(\w+) (.*)/s.exec(address) ?? [];
    if (!module || known.has(address) || SYSTEM_LIBRARY.test(basename(module))) continue;
    unknown.set(module, [...(unknown.get(module) ?? []), offset]);
  }
  for (const [module, offsets] of unknown) await lookUp(module, offsets);
  return ownFrames(stack.flatMap((address) => known.get(address) ?? []));
}

/** The headline of the first sanitizer report in a log, and the game's frames in its first stack. */
export function readSanitizerReport(log: string) {
  const headline = SANITIZER_HEADLINE.exec(log);
  if (headline === null) return undefined;
  const lines = log.slice(headline.index).split(/\r?\n/).slice(1, REPORT_LINES_MAX);
  const stack = lines.slice(lines.findIndex((line) => SANITIZER_FRAME.test(line)));
  const end = stack.findIndex((line) => !SANITIZER_FRAME.test(line));
  const frames = stack.slice(0, end < 0 ? undefined : end).flatMap((text): NativeFrame[] => {
    const [, name, file, line, column = 0, module, offset] = SANITIZER_FRAME.exec(text) ?? [];
    if (file) {
      return [{ name, file: resolve(file), line: +line, column: +column }];
    }
    return !module || SYSTEM_LIBRARY.test(basename(module))
      ? []
      : [withoutLine(module, offset, name)];
  });
  // Addresses and process ids differ from run to run.
  const steady = headline[0].replace(
    /^(ERROR|WARNING): | on (unknown )?address .*| \(pid=\d+\)/g,
    '',
  );
  return { headline: steady, frames: ownFrames(frames) };
}
