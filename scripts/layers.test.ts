import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../cli/testing/project.js';

const FOLDERS = [
  ...readFileSync('CONTRIBUTING.md', 'utf8').matchAll(/^ {2}(\w+)\/ (?:(trace)\/)?/gm),
]
  .flatMap((match) => match.slice(1))
  .filter((name) => name && existsSync(`harness/${name}`));
const importsOf = (isLater) =>
  Object.fromEntries(
    FOLDERS.flatMap((from, at) =>
      FOLDERS.filter((_, other) => other !== at && other > at === isLater).map((to) => [
        `harness/${from}/uses-${to}.ts`,
        `../${to}/a.js`,
      ]),
    ),
  );

const FORBIDDEN = {
  ...importsOf(true),
  'harness/play/a/model.ts': '../../../models/ecs/world.js',
  'harness/a/model.ts': '../../models/ecs/world.js',
  'harness/a/property.ts': '../../properties/hash-equality.js',
  'harness/a/cli.ts': '../../cli/workbench.js',
  'harness/a/name.ts': 'lockcheck',
  'properties/model.ts': '../models/ecs/world.js',
  'properties/cli.ts': '../cli/library.js',
  'properties/name.ts': 'lockcheck/battle',
  'models/a/inside.ts': '../../harness/contract/labels.js',
  'models/a/b/inside.ts': '../../../harness/state/fold.js',
  'models/a/property.ts': '../../properties/hash-equality.js',
  'models/a/b/property.ts': '../../../properties/hash-equality.js',
  'models/a/cli.ts': '../../cli/library.js',
  'cli/chicken.ts': './egg.js',
  'cli/egg.ts': './chicken.js',
};
const ALLOWED = {
  ...importsOf(false),
  'properties/harness.ts': '../harness/contract/property.js',
  'properties/gate.test.ts': '../cli/vitest.js',
  'models/a/contract.ts': '../../harness/contract/index.js',
  'models/a/b/native.ts': '../../../harness/drivers/native/index.js',
  'models/a/b/own.ts': '../properties/late-join.js',
  'models/a/name.ts': 'lockcheck/ecs',
};

test('the map has every folder of the harness', () => {
  expect(FOLDERS.toSorted()).toEqual(readdirSync('harness'));
});

test('the linter refuses each import that breaks a layer or closes a cycle, and no other', () => {
  const project = new Project();
  for (const name of ['biome.json', '.gitignore']) project.write(name, readFileSync(name));
  for (const [path, imported] of Object.entries({ ...FORBIDDEN, ...ALLOWED })) {
    project.write(path, `import { a } from '${imported}';\nexport const b = a;\n`);
  }
  const words = [
    resolve('node_modules/@biomejs/biome/bin/biome'),
    'lint',
    '--reporter=github',
    '--max-diagnostics=none',
  ];
  const { stdout } = spawnSync(process.execPath, words, { cwd: project.folder, encoding: 'utf8' });
  const refusals = stdout.matchAll(/(?:noRestrictedImports|noImportCycles),file=([^,]+)/g);
  const refused = [...refusals].map(([, path]) => relative(realpathSync(project.folder), path));
  expect(refused.sort()).toEqual(Object.keys(FORBIDDEN).sort());
});
