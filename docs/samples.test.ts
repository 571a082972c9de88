// Runs the manual's samples as they stand on their pages.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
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

test('every link in the manual leads to a file and a heading', () => {
  const pages = readdirSync(new URL('.', import.meta.url)).filter((name) => name.endsWith('.md'));
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .trim()
      .replaceAll(' ', '-');
  const broken = [...pages, '../README.md', '../CONTRIBUTING.md'].flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(
      ([link, path, anchor]) => {
        const target = new URL(path, new URL(page, import.meta.url));
        const hasAnchor = () =>
          textOf(target)
            .match(/^#+ .*/gm)
            .map(anchorOf)
            .includes(anchor);
        return existsSync(target) && (!anchor || hasAnchor()) ? [] : `${page}: ${link}`;
      },
    ),
  );
  expect(broken).toEqual([]);
});
