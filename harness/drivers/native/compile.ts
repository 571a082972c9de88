// Runs a compiler, unless the cache has its result and nothing that it read has changed.
import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join, resolve, sep } from 'node:path';
import which from 'which';
import { InputError } from '../../plumbing/input-error.js';
import { alone, cacheFolder, digestOf, runTool } from './build-cache.js';

export const HEADER_FOLDER = join(
  createRequire(import.meta.url).resolve('lockcheck/package.json'),
  '../include',
);
const ERROR_LINES_MAX = 20;
const EXTENSION = process.platform === 'win32' ? '.exe' : '';
/** The variables that tell GCC and Clang where to look. */
const SEARCH_VARIABLES = [
  'CPATH',
  'C_INCLUDE_PATH',
  'CPLUS_INCLUDE_PATH',
  'LIBRARY_PATH',
  'COMPILER_PATH',
  'GCC_EXEC_PREFIX',
  'SDKROOT',
];

/** What the cache keeps of a command's latest build. */
interface Build {
  program: string;
  inputs: string[];
  stamp: string;
}

function statusOf(path: string): fs.Stats | undefined {
  try {
    return fs.statSync(path);
  } catch {
    // Most words of a command are no paths, and some are too long for one.
    return undefined;
  }
}

const isFile = (path: string) => statusOf(path)?.isFile();

export function versionOf(file: string): number[] | undefined {
  const status = statusOf(file);
  return status && [status.size, status.mtimeMs, status.ctimeMs];
}

/** Whatever in a command may be a path, as in `-Lbuild`, `-Wl,-T,game.ld` or a file of more flags. */
function pathsIn(words: readonly string[]): string[] {
  return words.flatMap((word) => {
    if (!word.startsWith('@') || !isFile(word.slice(1))) {
      const parts = [word, ...word.split(/[,=]/)];
      return parts.map((part) => part.replace(/^-(I|L|B|T|isystem|iquote|idirafter)/, ''));
    }
    const more = fs.readFileSync(word.slice(1), 'utf8').match(/(?:"[^"]*"|\S)+/g) ?? [];
    return [word.slice(1), ...pathsIn(more.map((each) => each.replaceAll('"', '')))];
  });
}

/** The files that the rules of `-M` depend on. */
function prerequisitesOf(rules: string): string[] {
  const words = rules.replace(/\\\r?\n/g, ' ').match(/(?:\\[ #]|[^ \t\r\n])+/g) ?? [];
  return words.map((word) => word.replace(/\\([ #])/g, '$1').replaceAll('$$', '$'));
}

/** A linker's `-t` prints a path, `archive(member)`, `(archive)member` or `-lname (path)`. */
const linkedFilesOf = (trace: string) =>
  trace.split(/\r?\n/).flatMap((line) => [line, ...line.split(/ ?[()]/)]);

const stemOf = (name: string) => name.split('.')[0];

/** The entries below a folder that are named like an input, and so could be found in its place. */
function namesakesIn(folder: string, stems: Set<string>): string[] {
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name[0] !== '.' && stems.has(stemOf(name)))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? namesakesIn(path, stems) : path;
    });
}

/** Changes when an input does, and when a new file may come before one in a search. */
function stampOf(inputs: readonly string[], named: readonly string[]): string {
  const stems = new Set(inputs.flatMap((input) => input.split(sep).map(stemOf)));
  const folders = new Set(named.map((path) => (isFile(path) ? dirname(path) : path)));
  const namesakes = [...folders]
    .filter((folder) => statusOf(folder)?.isDirectory())
    .flatMap((folder) => namesakesIn(folder, stems))
    // A subject or a case is often named like the game.
    .filter((path) => !/\.([cm]?[jt]s|json)$/.test(path));
  return digestOf([inputs.map(versionOf), namesakes.sort()]);
}

async function runCompiler(compiler: string, args: readonly string[]): Promise<string> {
  return runTool(compiler, args).catch(({ stderr, message }) => {
    const lines = `${stderr || message}`.trimEnd().split('\n');
    const start = Math.max(lines.findIndex((line) => /\berror\b/.test(line)) - 2, 0);
    const shown = lines.slice(start, start + ERROR_LINES_MAX).join('\n');
    throw new InputError(`${compiler} cannot build the program:\n${shown}`);
  });
}

async function build(compiler: string, args: readonly string[], named: string[]): Promise<Build> {
  const folder = fs.mkdtempSync(join(cacheFolder(), 'build-'));
  const program = join(folder, `program${EXTENSION}`);
  // A peer's own clock is virtual.
  const startMs = fs.statSync(folder).ctimeMs;
  try {
    const linked = linkedFilesOf(await runCompiler(compiler, [...args, '-Wl,-t', '-o', program]));
    const included = prerequisitesOf(await runCompiler(compiler, [...args, '-M', '-w']));
    const read = [...new Set([...named, ...included, ...linked])].filter(isFile);
    const inputs = read.map((path) => resolve(path));
    fs.writeFileSync(join(folder, 'ended'), '');
    const endMs = fs.statSync(folder).ctimeMs;
    const wasSavedMeanwhile = inputs
      .map((path) => fs.statSync(path).ctimeMs)
      .some((savedMs) => savedMs > startMs && savedMs <= endMs);
    return { program, inputs, stamp: wasSavedMeanwhile ? '' : stampOf(inputs, named) };
  } catch (error) {
    fs.rmSync(folder, { recursive: true, force: true });
    throw error;
  }
}

/** The path of what a compiler that takes GCC's flags makes of these arguments. */
export async function compile(compiler: string, args: readonly string[]): Promise<string> {
  const found = which.sync(compiler, { nothrow: true });
  if (found === null) throw new InputError(`The compiler ${compiler} is not installed.`);
  const variables = SEARCH_VARIABLES.map((name) => process.env[name] ?? '');
  const named = [...pathsIn(args), ...variables.flatMap((list) => list.split(delimiter))];
  const command = digestOf([found, versionOf(found), args, variables, process.cwd()]);
  const record = join(cacheFolder(), `${command}.json`);

  function current(): string | undefined {
    if (!isFile(record)) return undefined;
    const { program, inputs, stamp }: Build = JSON.parse(fs.readFileSync(record, 'utf8'));
    return isFile(program) && stamp === stampOf(inputs, named) ? program : undefined;
  }

  async function renew(): Promise<string> {
    const made = await build(compiler, args, named);
    // A rename publishes it whole.
    fs.writeFileSync(`${made.program}.json`, JSON.stringify(made));
    fs.renameSync(`${made.program}.json`, record);
    return made.program;
  }

  return current() ?? alone(record, async () => current() ?? renew());
}
