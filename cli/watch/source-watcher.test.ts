import fs, { renameSync, rmSync, statSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { relative } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Project } from '../testing/project.js';
import { SourceWatcher } from './source-watcher.js';

async function watching(files: Record<string, string>, sources: string[], readSinceMs = Infinity) {
  const project = new Project();
  for (const [name, text] of Object.entries(files)) project.write(name, text);
  const changed: string[] = [];
  const watcher = new SourceWatcher(
    (path) => changed.push(relative(project.folder, path)),
    (error) => expect.fail(error.message),
  );
  onTestFinished(() => watcher.close());
  const watch = () =>
    watcher.watch(
      sources.map((name) => project.path(name)),
      readSinceMs,
    );
  await watch();
  const sees = async (name: string) => {
    await vi.waitFor(() => expect(changed).toContain(name), { timeout: 20_000 });
    // Events that follow closely on one another are reported as one.
    await setTimeout(150);
    return [...new Set(changed.splice(0))];
  };
  return { project, changed, sees, watch };
}

test('sees a source saved by rename, deleted and written again, and nothing beside it', async () => {
  const { project, sees } = await watching({ 'game.ts': '1', 'other.ts': '' }, ['game.ts']);
  for (const name of ['other.ts', 'game.json', 'game.ts~', 'game/case.json'])
    project.write(name, '2');
  for (const text of ['2', '3']) {
    renameSync(project.write('.game.ts.tmp', text), project.path('game.ts'));
    expect(await sees('game.ts')).toEqual(['game.ts']);
  }
  rmSync(project.path('game.ts'));
  await sees('game.ts');
  project.write('game.ts', '4');
  await sees('game.ts');
});

test('sees the file that an import lacked, and a folder on the way to one', async () => {
  const { project, sees } = await watching({}, ['rules.js', 'units/elves/archer.js']);
  project.write('rules.ts', '');
  await sees('rules.ts');
  project.write('units/elves/archer.ts', '');
  await sees('units');
});

test('sees a C++ file that a source names, and a header beside it', async () => {
  const files = {
    'a/subject.ts': "new URL('../b/game.cpp', url)",
    'b/game.cpp': '',
    'b/game.h': '',
  };
  const { project, sees } = await watching(files, ['a/subject.ts']);
  for (const name of ['b/game.cpp', 'b/game.h']) {
    project.write(name, '// edited');
    await sees(name);
  }
});

test('reports a save between reading and watching, but only once', async () => {
  const { changed, watch } = await watching({ 'game.ts': '' }, ['game.ts'], 0);
  await watch();
  expect(changed).toEqual(['game.ts']);
});

test('reports a save between the listing of a file and the start of its watch', async () => {
  const project = new Project();
  const path = project.write('game.ts', '1');
  await setTimeout(50);
  const { watch } = fs;
  const spy = vi.spyOn(fs, 'watch').mockImplementation((watched, ...rest) => {
    if (watched === path) project.write('game.ts', '2');
    return watch(watched, ...rest);
  });
  syncBuiltinESMExports();
  const changed = vi.fn();
  const watcher = new SourceWatcher(changed, (error) => expect.fail(error.message));
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
    return watcher.close();
  });
  await watcher.watch([path], statSync(path).ctimeMs + 1);
  expect(changed).toHaveBeenCalledWith(path);
});
