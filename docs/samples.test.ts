// Runs the manual's samples as they stand on their pages.
import { existsSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { globSync } from 'tinyglobby';
import { expect, test, vi } from 'vitest';
import { check } from '../cli/library.js';
import { Project } from '../cli/testing/project.js';

const textOf = (page) => readFileSync(new URL(page, import.meta.url), 'utf8');
const sampleOf = (page, language = 'ts') =>
  textOf(page).split(`\`\`\`${language}\n`)[1].split('```')[0];
const QUICK = { seed: 1, runs: 20, corpus: false, workers: 1, differences: ['frames'] };

test('the subject of "Writing a subject" passes, and reaches its probe', async () => {
  const report = await check(new Project().write('duel.ts', sampleOf('subjects.md')), QUICK);
  expect(report.subjects[0].properties.map(({ status }) => status)).toEqual(
    Array(3).fill('passed'),
  );
  expect(report.subjects[0].probes.killed).toBeGreaterThan(0);
});

test.for(['turn-based.md', 'rollback.md'])('the subject of %s passes', async (page) => {
  const path = new Project().write('game.ts', sampleOf(page));
  const report = await check(path, { ...QUICK, runs: 2, explore: 0 });
  expect(report.verdict).toBe('pass');
  expect(report.subjects[0].properties.map(({ status }) => status)).toEqual(
    Array(3).fill('passed'),
  );
});

test('the property of "Your own" passes a harmless pause, and shrinks a harmful one', async () => {
  const project = new Project();
  project.write('duel.ts', sampleOf('subjects.md'));
  project.write('pausing.ts', sampleOf('properties.md'));
  const checkWithPause = (body) => {
    const source = `import duel from './duel.js';
      import { pausing } from './pausing.js';
      const create = (peer) => ({ ...duel.create(peer), pause() { ${body} } });
      export default { ...duel, create, properties: [pausing] };`;
    return check(project.write('game.ts', source), {
      ...QUICK,
      property: 'pausing-changes-nothing',
    });
  };
  expect((await checkWithPause('')).verdict).toBe('pass');
  expect((await checkWithPause('this.state().units.clear();')).failures).toMatchObject([
    { property: 'pausing-changes-nothing', commands: 1, caseData: { plan: { pauseTick: 1 } } },
  ]);
});

test('the case of "Formats" passes, and fails a game whose restore forgets', async () => {
  const project = new Project();
  project.write('corpus/skirmish/case.json', sampleOf('formats.md', 'json'));
  const options = { ...QUICK, runs: 1, property: 'hash-equality', corpus: project.path('corpus') };
  expect((await check(project.writeGame(), options)).verdict).toBe('pass');
  expect((await check(project.writeGame('forgets-burn'), options)).verdict).toBe('fail');
});

test('the sample of "The library" prints a pass', async () => {
  const body = sampleOf('command-line.md').replace("import { check } from 'lockcheck';", '');
  const log = vi.fn();
  await new (async () => {}).constructor('check', 'console', body)(check, { log });
  expect(log).toHaveBeenCalledWith('pass', []);
});

const ROOT = fileURLToPath(new URL('..', import.meta.url));
// npm packs these three whatever `files` says.
const PACKED = globSync(
  ['README.md', 'LICENSE', 'package.json', ...JSON.parse(textOf('../package.json')).files],
  { cwd: ROOT },
);

const MANUAL = globSync('docs/**/*.md', { cwd: ROOT });

const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .trim()
    .replaceAll(' ', '-');

/** The links of a page that lead to no heading, or to a file that `exists` denies. */
function brokenLinks(page, exists) {
  const url = new URL(`../${page}`, import.meta.url);
  // A C++ lambda in a sample looks like a link.
  const prose = textOf(url).replace(/```.*?```/gs, '');
  const links = [...prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)];
  return links.flatMap(([link, path, anchor]) => {
    const target = new URL(path, url);
    const hasAnchor = () =>
      textOf(target)
        .match(/^#+ .*/gm)
        .map(anchorOf)
        .includes(anchor);
    return exists(target) && (!anchor || hasAnchor()) ? [] : `${page}: ${link}`;
  });
}

test('every link in a packed page leads to a packed file and a heading', () => {
  const isPacked = (url) =>
    PACKED.includes(relative(ROOT, fileURLToPath(url)).replaceAll('\\', '/'));
  const pages = PACKED.filter((path) => path.endsWith('.md'));
  expect(pages).toEqual(expect.arrayContaining(['README.md', 'CHANGELOG.md', ...MANUAL]));
  expect(pages.flatMap((page) => brokenLinks(page, isPacked))).toEqual([]);
});

test('the README leads to every page of the manual', () => {
  expect(MANUAL).toContain('docs/models/battle.md');
  expect(MANUAL.filter((page) => !textOf('../README.md').includes(`](${page})`))).toEqual([]);
});

test('the changelog and the install steps have the version of the package', () => {
  const { version } = JSON.parse(textOf('../package.json'));
  expect(/^## (.*)/m.exec(textOf('../CHANGELOG.md'))[1]).toBe(version);
  const tarballs = ['README.md', ...MANUAL].flatMap(
    (page) => textOf(`../${page}`).match(/lockcheck-[\d.]+tgz/g) ?? [],
  );
  expect(new Set(tarballs)).toEqual(new Set([`lockcheck-${version}.tgz`]));
});

test('every link in CONTRIBUTING.md leads to a file and a heading', () => {
  expect(brokenLinks('CONTRIBUTING.md', existsSync)).toEqual([]);
});
