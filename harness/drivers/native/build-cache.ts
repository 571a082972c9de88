import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import which from 'which';
import type { RuntimeLink } from '../../contract/driver-link.js';
import { InputError } from '../../plumbing/input-error.js';

/** A program that lockcheck compiles, with a compiler that takes GCC's flags. */
export interface NativeBuild {
  sources: readonly (string | URL)[];
  /** Default: `c++`. */
  compiler?: string;
  /** They come after `-std=c++17 -O2 -g`, and so can replace those. */
  flags?: readonly string[];
}

const HEADER_FOLDER = join(
  createRequire(import.meta.url).resolve('lockcheck/package.json'),
  '../include',
);
const OUTPUT_BYTES_MAX = 64 * 1024 * 1024;
const ERROR_LINES_MAX = 20;
const CLAIM_POLL_MS = 50;
const CLAIM_STALLS_MAX = 60;
const EXTENSION = process.platform === 'win32' ? '.exe' : '';

export const pathOf = (place: string | URL) =>
  typeof place === 'string' ? place : fileURLToPath(place);

const digestOf = (inputs: unknown) =>
  createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 16);

/** What a tool prints. It speaks English whatever the peer's locale is. */
export async function runTool(tool: string, args: readonly string[]): Promise<string> {
  const options = { env: { ...process.env, LC_ALL: 'C' }, maxBuffer: OUTPUT_BYTES_MAX };
  return (await promisify(execFile)(tool, args, options)).stdout;
}

export function cacheFolder(): string {
  const user = process.getuid?.();
  const folder = join(tmpdir(), `lockcheck-builds-${user}`);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Anyone may write to the temp folder, and what is in the cache gets run.
  if (user !== undefined && fs.lstatSync(folder).uid !== user) {
    throw new InputError(`${folder} belongs to another user. Set TMPDIR to a folder of your own.`);
  }
  return folder;
}

type StartTimer = RuntimeLink['startTimer'];

/** In a peer these timers are virtual, and the runtime supplies real ones. */
export const startPlainTimer: StartTimer = (callback, delayMs) => {
  const timer = setTimeout(callback, delayMs);
  return () => clearTimeout(timer);
};

/**
 * Waits while another peer makes the same thing, and gives what ends this one's claim to it. A claim
 * is a file that keeps growing, so that one whose peer was killed holds nobody up for long.
 */
async function claim(path: string, startTimer: StartTimer): Promise<() => void> {
  const file = `${path}.claim`;
  const sizeNow = () => fs.statSync(file, { throwIfNoEntry: false })?.size;
  for (let size = sizeNow(), stalls = 0; size !== undefined && stalls < CLAIM_STALLS_MAX; ) {
    await new Promise<void>((resolve) => startTimer(resolve, CLAIM_POLL_MS));
    [size, stalls] = [sizeNow(), sizeNow() === size ? stalls + 1 : 0];
  }
  let cancel = () => {};
  const grow = () => {
    fs.appendFileSync(file, '.');
    cancel = startTimer(grow, CLAIM_POLL_MS);
  };
  grow();
  return () => {
    cancel();
    fs.rmSync(file, { force: true });
  };
}

/** Makes a file or folder of the cache, unless it is there, and gives its path. */
export async function cached(
  name: string,
  make: (path: string) => unknown,
  startTimer: StartTimer,
): Promise<string> {
  const path = join(cacheFolder(), name);
  if (fs.existsSync(path)) return path;
  const release = await claim(path, startTimer);
  // Two peers may still make it at the same time: each does so apart, and a rename publishes it whole.
  const scratch = fs.mkdtempSync(`${path}-`);
  try {
    if (fs.existsSync(path)) return path;
    await make(join(scratch, name));
    fs.renameSync(join(scratch, name), path);
  } catch (error) {
    if (!fs.existsSync(path)) throw error;
  } finally {
    release();
    fs.rmSync(scratch, { recursive: true });
  }
  return path;
}

/** The files that the rules of `-MM` depend on. */
function prerequisitesOf(rules: string): string[] {
  const words = rules.replaceAll('\\\n', ' ').match(/(?:\\[ #]|[^ \t\r\n])+/g) ?? [];
  return words
    .filter((word) => !word.endsWith(':'))
    .map((word) => resolve(word.replace(/\\([ #])/g, '$1').replaceAll('$$', '$')));
}

/** Builds once for each compiler, flags and version of the sources and what they include. */
export async function compile(
  compiler: string,
  args: readonly string[],
  startTimer: StartTimer,
): Promise<string> {
  const found = which.sync(compiler, { nothrow: true });
  if (found === null) throw new InputError(`The compiler ${compiler} is not installed.`);
  const run = (...more: string[]) =>
    runTool(compiler, [...args, ...more]).catch(({ stderr, message }) => {
      const lines = `${stderr || message}`.trimEnd().split('\n');
      const start = Math.max(lines.findIndex((line) => /\berror\b/.test(line)) - 2, 0);
      const shown = lines.slice(start, start + ERROR_LINES_MAX).join('\n');
      throw new InputError(`${compiler} cannot build the program:\n${shown}`);
    });
  const versionOf = (file: string) => {
    const status = fs.statSync(file, { throwIfNoEntry: false });
    return status?.isFile() && [status.size, status.mtimeMs, status.ctimeMs];
  };
  const command = digestOf([found, versionOf(found), args, process.cwd()]);
  // A library among the flags is an input too.
  const nameOf = (inputs: string[]) =>
    digestOf([command, [...inputs, ...args].map(versionOf)]) + EXTENSION;

  const list = join(cacheFolder(), `${command}.inputs`);
  if (fs.existsSync(list)) {
    const program = join(cacheFolder(), nameOf(fs.readFileSync(list, 'utf8').split('\n')));
    if (fs.existsSync(program)) return program;
  }
  const inputs = prerequisitesOf(await run('-MM', '-w'));
  const program = await cached(nameOf(inputs), (path) => run('-o', path), startTimer);
  fs.writeFileSync(list, inputs.join('\n'));
  return program;
}

export function buildProgram(
  { sources, compiler = 'c++', flags = [] }: NativeBuild,
  startTimer = startPlainTimer,
) {
  const usual = ['-std=c++17', '-O2', '-g', '-pthread', '-I', HEADER_FOLDER];
  return compile(compiler, [...usual, ...sources.map(pathOf), ...flags], startTimer);
}
