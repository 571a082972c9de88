import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { InputError } from '../../plumbing/input-error.js';
import { realTime } from '../../plumbing/per-process.js';

const OUTPUT_BYTES_MAX = 64 * 1024 * 1024;
const CLAIM_POLL_MS = 50;
const CLAIM_STALLS_MAX = 60;

export const pathOf = (place: string | URL) =>
  typeof place === 'string' ? place : fileURLToPath(place);

export const digestOf = (inputs: unknown) =>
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

/**
 * Does some work on a path once no other peer is at it. A peer's claim is a file that keeps growing,
 * so that one whose peer was killed holds nobody up for long.
 */
export async function alone<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  const file = `${path}.claim`;
  const sizeNow = () => fs.statSync(file, { throwIfNoEntry: false })?.size;
  for (let size = sizeNow(), stalls = 0; size !== undefined && stalls < CLAIM_STALLS_MAX; ) {
    await new Promise<void>((resolve) => realTime.startTimer(resolve, CLAIM_POLL_MS));
    [size, stalls] = [sizeNow(), sizeNow() === size ? stalls + 1 : 0];
  }
  let cancel = () => {};
  const grow = () => {
    fs.appendFileSync(file, '.');
    cancel = realTime.startTimer(grow, CLAIM_POLL_MS);
  };
  grow();
  return work().finally(() => {
    cancel();
    fs.rmSync(file, { force: true });
  });
}

/** Makes a file or folder of the cache, unless it is there, and gives its path. */
export async function cached(name: string, make: (path: string) => unknown): Promise<string> {
  const path = join(cacheFolder(), name);
  if (fs.existsSync(path)) return path;
  return alone(path, async () => {
    // Two peers may still make it at the same time: each does so apart, and a rename publishes it whole.
    const scratch = fs.mkdtempSync(`${path}-`);
    try {
      if (fs.existsSync(path)) return path;
      await make(join(scratch, name));
      fs.renameSync(join(scratch, name), path);
    } catch (error) {
      if (!fs.existsSync(path)) throw error;
    } finally {
      fs.rmSync(scratch, { recursive: true });
    }
    return path;
  });
}
