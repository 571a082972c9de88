import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
const NOT_SOURCE = ['.git', 'node_modules', 'dist'];

/** Copies the sources into `folder`, commits them there and packs them. The checkout is untouched. */
export function pack(folder: string): { tarball: string; gitUrl: string; files: string[] } {
  const copy = join(folder, 'lockcheck');
  const run = (program: string, words: string) =>
    execFileSync(program, words.split(' '), { cwd: copy, encoding: 'utf8' });
  const filter = (path: string) => !NOT_SOURCE.includes(relative(CHECKOUT, path));
  cpSync(CHECKOUT, copy, { recursive: true, filter });
  run('git', 'init --quiet');
  run('git', 'add --all');
  run('git', '-c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet -m Sources');

  mkdirSync(join(copy, 'dist'));
  writeFileSync(join(copy, 'dist/stale.js'), '');
  symlinkSync(join(CHECKOUT, 'node_modules'), join(copy, 'node_modules'));
  const [{ filename, files }] = JSON.parse(run('npm', 'pack --json'));
  rmSync(join(copy, 'node_modules'));
  return {
    tarball: join(copy, filename),
    gitUrl: `git+file://${copy}`,
    files: files.map(({ path }: { path: string }) => path),
  };
}
