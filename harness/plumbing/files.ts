import { mkdir, readFile, realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { InputError } from './input-error.js';

/** Just under the longest string that Node can hold. */
const FILE_MEBIBYTES_MAX = 500;
const FILE_BYTES_MAX = FILE_MEBIBYTES_MAX * 2 ** 20;
const TOO_LARGE = `it is larger than the limit of ${FILE_MEBIBYTES_MAX} MiB`;
const ENCODING_BY_MARK: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** A file's text: UTF-8, or the UTF-16 that a Windows shell writes. */
export async function readText(path: string): Promise<string> {
  try {
    if ((await stat(path)).size > FILE_BYTES_MAX) throw new Error(TOO_LARGE);
    const bytes = await readFile(path);
    const encoding = ENCODING_BY_MARK[bytes.toString('hex', 0, 2)] ?? 'utf-8';
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new InputError(
      `${path}: cannot be read: ${code === 'ENOENT' ? 'there is no such file' : message}.`,
    );
  }
}

/** A path as reports show it: relative where it is under the working folder. */
export function shownPath(path: string): string {
  const fromHere = relative(process.cwd(), path);
  const isOutside = fromHere.split(sep)[0] === '..' || isAbsolute(fromHere);
  return (isOutside ? path : fromHere).split(sep).join('/');
}

/** Writes the whole file or leaves the old one, and makes its folder if need be. */
export async function writeText(path: string, text: string): Promise<void> {
  try {
    // What is written must be read again.
    if (Buffer.byteLength(text) > FILE_BYTES_MAX) throw new Error(TOO_LARGE);
    await mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, text);
  } catch (error) {
    throw new InputError(`${path}: cannot be written: ${(error as Error).message}`);
  }
}

/** For comparing paths, which need not exist. */
export const realPathOf = (path: string) => realpath(path).catch(() => resolve(path));
