// These install from the npm registry, as a team would.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { OutsideProject } from './testing/outside-project.js';
import { pack } from './testing/pack.js';

const INSTALLING = { timeout: 900_000 };
const folder = mkdtempSync(join(tmpdir(), 'lockcheck-pack-'));
let packed: ReturnType<typeof pack>;
beforeAll(() => {
  packed = pack(folder);
}, INSTALLING.timeout);
afterAll(() => rmSync(folder, { recursive: true }));

test('the tarball has the code, types, schemas and licence, and nothing for development', () => {
  const { exports, bin } = JSON.parse(readFileSync('package.json', 'utf8'));
  const targets = JSON.stringify([exports, bin]).match(/dist\/[^"]+/g);
  expect(packed.files).toEqual(
    expect.arrayContaining([
      ...targets,
      'CHANGELOG.md',
      'LICENSE',
      'docs/images/concepts.svg',
      'include/lockcheck.hpp',
      'dist/harness/drivers/native/preload/report.c',
      'schemas/case.json',
    ]),
  );
  const unwanted = /stale\.js|\.(test|bench)\.|\/(fixtures|testing|examples)\//;
  expect(packed.files.filter((path) => unwanted.test(path))).toEqual([]);
});

const withoutNumbers = (text) => text.replace(/-[\da-f]{8}\.json|\d+/g, '0');

/** Once the default budget has been played, the pages would play it four more times. */
function shortenRuns(project) {
  const subject = readFileSync(project.path('determinism/subject.ts'), 'utf8');
  const shortened = subject.replace(/name: 'game',$/m, '$& runs: 10, explore: 0,');
  project.write('determinism/subject.ts', shortened);
}

/** Does what a page of the manual says, block by block. */
async function follow(page, project) {
  let output = '';
  for (const [, language, block] of readFileSync(page, 'utf8').matchAll(/```(\w+)\n(.*?)\n```/gs)) {
    const lines = block.split('\n');
    if (language === 'sh') {
      for (const line of lines) {
        const status = Number(/# exits (\d)/.exec(line)?.[1] ?? 0);
        output = await project.shell(line.replace('--time 8h', '--time 2s'), status);
      }
    } else if (language === 'diff') {
      const [before, after] = lines.map((line) => line.slice(1));
      const game = readFileSync(project.path('determinism/game.ts'), 'utf8');
      expect(game).toContain(before);
      shortenRuns(project);
      project.write('determinism/game.ts', game.replace(before, after));
    } else if (language === 'ts') {
      project.write('determinism/sample.test.mts', block);
      output = await project.shell('npx vitest run sample');
    } else {
      expect(withoutNumbers(output)).toContain(withoutNumbers(block));
      expect(output).toContain(lines.find((line) => line.includes('call site')));
    }
  }
  return output;
}

test("the newcomer's path, and then the gate, go as the manual says", INSTALLING, async () => {
  const project = new OutsideProject();
  cpSync(packed.tarball, project.path(basename(packed.tarball)));
  project.write('package.json', '{}');
  // Three properties and the saved case.
  expect(await follow('docs/getting-started.md', project)).toMatch(/Tests +4 passed \(4\)/);
  const cases = readdirSync(project.path('corpus/game'));
  expect(cases).toHaveLength(1);
  expect(await follow('docs/ci.md', project)).toMatch(/Tests +4 passed \(4\)/);
  expect(readdirSync(project.path('corpus/game'))).toEqual(cases);
});

test('it installs beside any version of what it can use, and checks each', INSTALLING, async () => {
  const project = new OutsideProject();
  project.write('package.json', '{}');
  await project.shell('npm install --save-dev fast-check@3 vitest@2 puppeteer-core@25');
  await project.shell(`npm install --save-dev '${packed.tarball}'`);
  await project.shell('npx lockcheck init');
  shortenRuns(project);
  await project.shell('npx lockcheck run determinism/subject.ts');
  expect(await project.shell('npx vitest run determinism 2>&1', 1)).toContain('needs vitest 3.2');
  project.write('old.ts', "import * as fc from 'fast-check'; fc.hexaString();");
  expect(await project.shell('npx lockcheck run old.ts 2>&1', 2)).toContain(
    "lockcheck's fast-check",
  );
});

const TEAMS = [
  {
    title: 'CommonJS, from git, with the oldest peers',
    type: 'commonjs',
    source: 'gitUrl',
    packages: 'fast-check@4.6.0 vitest@3.2 typescript@5',
    resolutions: { node10: 'commonjs', node16: 'node16', nodenext: 'nodenext' },
  },
  {
    title: 'ESM, from the tarball, on Node 24 with the newest peers',
    type: 'module',
    source: 'tarball',
    node: 'node24',
    packages: 'fast-check@5 vitest@5 typescript@7',
    resolutions: { bundler: 'preserve', nodenext: 'nodenext' },
  },
];

test.for(TEAMS)('$title', INSTALLING, async ({ type, source, node, packages, resolutions }) => {
  const project = new OutsideProject();
  if (node) project.useNode(node);
  cpSync('cli/fixtures/team', project.folder, { recursive: true });
  project.write('package.json', JSON.stringify({ type }));
  const compilerOptions = {
    strict: true,
    noEmit: true,
    target: 'es2023',
    esModuleInterop: true,
    paths: { '@game/*': ['./src/*'] },
  };
  const include = ['*.ts', 'determinism/*.ts', ...(type === 'commonjs' ? ['*.cts'] : [])];
  project.write('tsconfig.json', JSON.stringify({ compilerOptions, include }));
  await project.shell(`npm install --save-dev '${packed[source]}' ${packages}`);
  expect(readdirSync(project.path('node_modules')).join()).not.toMatch(/bitecs|planck|dimforge/);
  await project.shell('npx lockcheck init');
  for (const [resolution, module] of Object.entries(resolutions)) {
    // fast-check's own declarations import paths that node10 cannot resolve.
    const skip = resolution === 'node10' ? '--skipLibCheck' : '';
    await project.shell(`npx tsc --moduleResolution ${resolution} --module ${module} ${skip}`);
  }

  await project.shell('npx lockcheck run battle --seed 1 --runs 2');
  const subjects = 'typed.ts required.cjs assigned.cts';
  await project.shell(`npx lockcheck run ${subjects} --seed 1 --json report.json`, 1);
  expect(project.readJson('report.json').failures).toMatchObject([
    { differences: ['random'], commands: 1, callSites: [{ file: 'src/counter.ts', line: 5 }] },
    { differences: ['clock'], commands: 1, callSites: [{ file: 'required.cjs', line: 11 }] },
    { differences: ['local-player'], commands: 1, caseData: { commands: [{ args: 1 }] } },
  ]);

  project.write(
    'script.cjs',
    `const { title } = require('lockcheck/schemas/report.json');
require('lockcheck').check('determinism/subject.ts', { runs: 2 })
  .then(({ verdict }) => console.log(title, verdict));`,
  );
  expect(await project.shell('node script.cjs')).toContain('A lockcheck report pass');

  project.write(
    'gate.test.mts',
    `import { describeSubject } from 'lockcheck/vitest';
await describeSubject('determinism/subject.ts', { runs: 5 });
describeSubject('typed.ts', { runs: 5 });`,
  );
  const tests = await project.shell('npx vitest run gate --testTimeout 1 --hookTimeout 1', 1);
  expect(tests).toMatch(/Tests +2 failed \| 3 passed \| 2 skipped/);
  expect(tests).toMatch(/call site +src\/counter\.ts:5:/);
});
