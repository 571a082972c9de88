import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { lstat, mkdir, mkdtemp, readFile, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

/** Builds one C++ file, once for each content and flags, and resolves to the program's path. */
export async function compile(source: URL, flags: readonly string[]): Promise<string> {
  const user = process.getuid?.();
  const cache = join(tmpdir(), `lockcheck-builds-${user}`);
  await mkdir(cache, { recursive: true, mode: 0o700 });
  // Anyone may write to the temp folder, and what is in the cache gets run.
  if ((await lstat(cache)).uid !== user) throw new Error(`${cache} belongs to another user.`);

  const inputs = JSON.stringify([await readFile(source, 'utf8'), flags]);
  const program = join(cache, createHash('sha256').update(inputs).digest('hex').slice(0, 16));
  if (existsSync(program)) return program;

  // Peers may build at the same time: each does so apart, and a rename publishes a whole file.
  const scratch = await mkdtemp(`${program}-`);
  try {
    const output = join(scratch, 'program');
    await promisify(execFile)('g++', [...flags, fileURLToPath(source), '-o', output]);
    await rename(output, program);
  } finally {
    await rm(scratch, { recursive: true });
  }
  return program;
}
