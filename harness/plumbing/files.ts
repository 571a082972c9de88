import {
  constants,
  existsSync,
  fstatSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { mkdir, open, readFile, realpath, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { InputError } from './input-error.js';

/** Just under the longest string that Node can hold. */
const FILE_MEBIBYTES_MAX = 500;
const FILE_BYTES_MAX = FILE_MEBIBYTES_MAX * 2 ** 20;
const TOO_LARGE = `it is larger than the limit of ${FILE_MEBIBYTES_MAX} MiB`;
/** Too short for a person to notice. */
const READER_POLL_MS = 50;

/** Windows PowerShell's `>` writes the first of these. */
export const markedEncodingOf = (bytes: Buffer): string | undefined =>
  ({ fffe: 'utf-16le', feff: 'utf-16be' })[bytes.toString('hex', 0, 2)];

/** A file's text: UTF-8, or the UTF-16 that a Windows shell writes. */
export async function readText(path: string): Promise<string> {
  try {
    if ((await stat(path)).size > FILE_BYTES_MAX) throw new Error(TOO_LARGE);
    const bytes = await readFile(path);
    const encoding = markedEncodingOf(bytes) ?? 'utf-8';
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new InputError(
      `${path}: cannot be read: ${code === 'ENOENT' ? 'there is no such file' : message}.`,
    );
  }
}

/** Empty for a file that is not there, such as one that a package's source map names. */
export const textIfAny = (path: string, encoding: BufferEncoding = 'utf8') =>
  existsSync(path) ? readFileSync(path, encoding) : '';

export const isFile = (path: string) => existsSync(path) && statSync(path).isFile();
export const isFolder = (path: string) => existsSync(path) && statSync(path).isDirectory();

/** The folders that hold a path, from the nearest to the root. */
export function foldersAbove(path: string): string[] {
  return dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];
}

export function isWithin(folder: string, file: string): boolean {
  const path = relative(folder, file);
  return path.split(sep)[0] !== '..' && !isAbsolute(path);
}

/** A path as reports show it: relative where it is under the working folder. */
export function shownPath(path: string): string {
  const here = process.cwd();
  return (isWithin(here, path) ? relative(here, path) : path).split(sep).join('/');
}

/** The stream of this process's own that a path such as `/dev/stdout` leads to. */
export async function ownStreamAt(path: string): Promise<NodeJS.WriteStream | undefined> {
  const file = await stat(path, { bigint: true }).catch(() => undefined);
  // A terminal or `/dev/null` is as well opened anew.
  if (!file?.ino || file.isCharacterDevice()) return undefined;
  return [process.stdout, process.stderr].find(({ fd }) => {
    const own = fd === undefined ? undefined : fstatSync(fd, { bigint: true });
    return own?.dev === file.dev && own.ino === file.ino;
  });
}

/** A plain `open` would wait for a reader too, but the process could not exit during that wait. */
async function writeToPipe(path: string, text: string): Promise<void> {
  for (;;) {
    const probe = await open(path, constants.O_WRONLY | constants.O_NONBLOCK).catch((error) => {
      if (error.code !== 'ENXIO') throw error;
    });
    if (probe) return writeFile(path, text).finally(() => probe.close());
    await sleep(READER_POLL_MS);
  }
}

/**
 * Writes the whole file or leaves the old one, and makes its folder if need be. A pipe or a device
 * is written into, and never replaced.
 */
export async function writeText(path: string, text: string): Promise<void> {
  try {
    // What is written must be read again.
    if (Buffer.byteLength(text) > FILE_BYTES_MAX) throw new Error(TOO_LARGE);
    const stream = await ownStreamAt(path);
    if (stream) return await promisify<string, void>(stream.write.bind(stream))(text);
    const old = await stat(path).catch(() => undefined);
    if (old?.isFIFO()) return await writeToPipe(path, text);
    if (old && !old.isFile()) return await writeFile(path, text);
    await mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, text);
  } catch (error) {
    throw new InputError(`${path}: cannot be written: ${(error as Error).message}`);
  }
}

/** For comparing paths, which need not exist. */
export const realPathOf = (path: string) => realpath(path).catch(() => resolve(path));

/** Makes a folder with a new name, and gives its real path. */
export function makeTempFolder(prefix: string, parent = tmpdir()): string {
  try {
    return realpathSync(mkdtempSync(join(parent, prefix)));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'ENOENT' ? 'it does not exist' : message;
    const variable = process.platform === 'win32' ? 'TEMP' : 'TMPDIR';
    throw new InputError(
      `The temporary folder ${parent} cannot be used: ${cause}. Set ${variable} to a folder that can be written.`,
    );
  }
}
