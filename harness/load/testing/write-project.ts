import { mkdir, mkdtemp, realpath, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** Writes a new folder of files, by relative path. Git could not keep a `node_modules` for us. */
export async function writeProject(
  parent: string,
  files: Record<string, string | Uint8Array>,
): Promise<string> {
  const folder = await realpath(await mkdtemp(join(parent, 'game-')));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
  return folder;
}
