import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { marked } from 'marked';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { subjectFolder } from '../harness/corpus/save-case.js';
import { unruly } from './fixtures/unruly.js';

const SUBJECT = 'cli/fixtures/unruly.ts';
const TERRAIN_CASE = 'corpus/terrain/fault-recovery-9be162cc.json';
const EXPLAINED = [
  'NAME',
  'COMMAND',
  'ARGUMENT',
  'KEY',
  'VALUE0',
  'VALUE1',
  'MARK',
  'ERROR',
  'FILE',
];
const OBEYED = /[^\P{Cc}\n]|\u202e|##\[/u;

const folder = mkdtempSync(join(tmpdir(), 'lockcheck-publish-'));
const read = (name) => readFileSync(join(folder, name), 'utf8');
let browser: Browser;
let run: SpawnSyncReturns<string>;

/** Runs the command in the test's folder. */
function lockcheck(args) {
  const main = [
    '--import',
    pathToFileURL(resolve('node_modules/tsx/dist/loader.mjs')).href,
    resolve('cli/main.ts'),
  ];
  const env = {
    ...process.env,
    GITHUB_ACTIONS: 'false',
    TSX_TSCONFIG_PATH: resolve('tsconfig.json'),
  };
  return spawnSync(process.execPath, [...main, ...args], { encoding: 'utf8', cwd: folder, env });
}

/** One run under GitHub Actions, in which a stored case crashes and the search finds a desync. */
beforeAll(async () => {
  const corpus = join(folder, 'corpus');
  const cases = subjectFolder(corpus, unruly('NAME'));
  const crash = {
    format: 1,
    subject: resolve(SUBJECT),
    property: 'hash-equality',
    expect: 'pass',
    defect: 'throws',
    differences: [],
    seed: 0,
    ticks: 2,
    commands: [{ tick: 2, type: unruly('COMMAND'), args: unruly('ARGUMENT') }],
  };
  mkdirSync(cases, { recursive: true });
  writeFileSync(join(cases, 'FILE<img id=x>\n::warning::\u001b.json'), JSON.stringify(crash));
  writeFileSync(join(folder, 'summary.md'), 'An earlier command wrote this.');
  const words = `--import tsx cli/main.ts run ${SUBJECT} --seed 1 --runs 20 --workers 1`.split(' ');
  const files = ['--html', join(folder, 'page.html'), '--junit', join(folder, 'junit.xml')];
  run = spawnSync(process.execPath, [...words, '--corpus', corpus, ...files], {
    encoding: 'utf8',
    env: {
      ...process.env,
      NO_COLOR: '1',
      GITHUB_ACTIONS: 'true',
      GITHUB_WORKSPACE: process.cwd(),
      GITHUB_STEP_SUMMARY: join(folder, 'summary.md'),
    },
  });
  expect(run.status, run.stderr).toBe(1);
  const forgetful = [resolve('cli/fixtures/forgetful.ts'), '--property', 'snapshot-round-trip'];
  lockcheck([
    'run',
    ...forgetful,
    ...'--seed 1 --runs 20 --workers 1 --no-corpus --html restore.html'.split(' '),
  ]);
  lockcheck(['replay', resolve(TERRAIN_CASE), '--html', 'terrain.html']);
  browser = await chromium.launch({ executablePath: which.sync('chromium') });
});

afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** Opens a file offline. The test fails if the page asks for anything else, or logs anything. */
async function open(name, options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  const url = pathToFileURL(join(folder, name)).href;
  const surprises = [];
  page.on('request', (request) => request.url() === url || surprises.push(request.url()));
  page.on('console', (message) => surprises.push(message.text()));
  page.on('pageerror', (error) => surprises.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(surprises).toEqual([]);
  });
  await page.goto(url);
  return page;
}

function expectAllAsText(text, places = EXPLAINED) {
  expect(text).not.toMatch(OBEYED);
  expect(text).not.toMatch(/^\s*::/m);
  for (const place of places) {
    expect(text).toContain(
      place === 'FILE' ? 'FILE<img id=x>' : `${place}</script><img id=x>]]>&lt;`,
    );
  }
}

describe("a subject's text stays text", () => {
  const isAnnotation = (line) => line.startsWith('::error file=');

  test('in the terminal', () => {
    const lines = `${run.stdout}${run.stderr}`.split('\n');
    expectAllAsText(lines.filter((line) => !isAnnotation(line)).join('\n'));
  });

  test('in the annotations', () => {
    const commands = run.stdout.split('\n').filter(isAnnotation);
    const parts = commands.map((line) => /^::error (.*?)::(.*)$/.exec(line));
    expect(parts.map(([, properties]) => properties.match(/(?<=^|,)\w+(?==)/g))).toEqual([
      ['file', 'line', 'col', 'title'],
      ['file', 'title'],
    ]);
    expect(commands[0]).toContain(`file=${SUBJECT},line=`);
    const messages = parts.map(([, , message]) => decodeURIComponent(message)).join('\n');
    expectAllAsText(messages);
    expect(messages).toContain('x%0A');
  });

  test('in the step summary', async () => {
    writeFileSync(
      join(folder, 'summary.html'),
      `<meta charset=utf-8>${marked(read('summary.md'))}`,
    );
    const page = await open('summary.html');
    expectAllAsText(await page.textContent('body'));
    expect(await page.locator('p').first().textContent()).toBe('An earlier command wrote this.');
    expect(await page.locator('img, a, script, code *').count()).toBe(0);
  });

  test('in JUnit XML', async () => {
    const page = await open('page.html');
    const { tags, text } = await page.evaluate((xml) => {
      const parsed = new DOMParser().parseFromString(xml, 'text/xml');
      const tags = [...new Set([...parsed.querySelectorAll('*')].map(({ tagName }) => tagName))];
      return { tags, text: parsed.documentElement.textContent };
    }, read('junit.xml'));
    expect(tags.join(' ')).toBe(
      'testsuites testsuite properties property testcase failure skipped system-out',
    );
    expectAllAsText(text);
  });

  test.each([true, false])('in the page, with scripts %s', async (javaScriptEnabled) => {
    const page = await open('page.html', { javaScriptEnabled });
    const shown = await page.locator('h2, dl, .viewer, .subject').allTextContents();
    expectAllAsText(shown.join(' '), [...EXPLAINED, 'PROBE', 'HASH0', 'ENTITY']);
    expect(await page.locator('img, a:not([download])').count()).toBe(0);
    expect(await page.locator('script').count()).toBe(3);
  });
});

describe('the page', () => {
  const desyncIn = async () => (await open('page.html')).locator('.failure').last();
  const texts = (locator) => locator.allTextContents();

  test('opens at the first difference, and its slider reaches the tick on which the hash noticed', async () => {
    const failure = await desyncIn();
    expect(await texts(failure.locator('.flag'))).toEqual([
      'first difference: tick 1',
      'hash noticed: tick 4',
    ]);
    expect(await texts(failure.locator('h3 .badge'))).toEqual(['state differs', 'hashes equal']);
    expect(await texts(failure.locator('tr.differs th'))).toEqual([expect.stringMatching(/^KEY/)]);

    await failure.getByRole('slider').press('ArrowLeft');
    expect(await texts(failure.locator('h3 .badge'))).toEqual(['state equal', 'hashes equal']);
    expect(await failure.locator('tr.differs, .entity.differs').count()).toBe(0);

    await failure.getByRole('slider').fill('4');
    expect(await texts(failure.locator('h3 .badge'))).toEqual(['state differs', 'hashes differ']);
    expect(await texts(failure.locator('tr.differs').nth(1).locator('> *'))).toEqual([
      'x',
      '1',
      '2',
    ]);
    expect(await texts(failure.locator('.entity.differs title'))).toEqual([
      'scout: (1, 0) and (2, 0)',
    ]);
  });

  test('opens an entity from the map, and keeps a fold open as the slider moves', async () => {
    const failure = await desyncIn();
    const wood = failure.getByRole('rowheader', { name: 'wood' });
    await failure.locator('.entity', { hasText: 'camp' }).click();
    expect(await wood.count()).toBe(0);
    await failure.getByRole('button', { name: 'stores' }).click();
    await failure.getByRole('slider').press('End');
    expect(await wood.count()).toBe(1);
  });

  test('shows a crash with the last state before it', async () => {
    const failure = (await open('page.html')).locator('.failure').first();
    expect(await texts(failure.locator('.flag'))).toEqual(['crash: tick 2']);
    expect(await failure.locator('h3.now').textContent()).toMatch(/^Tick 1state equal/);
    expect(await failure.locator('.facts').textContent()).toContain(`thrown at${SUBJECT}:`);
  });

  test('has a legend for the timeline and for the map', async () => {
    const legends = await texts((await desyncIn()).getByRole('list', { name: 'Legend' }));
    expect(legends).toEqual([
      expect.stringContaining('the peers are equal'),
      expect.stringMatching(/peer 0.*peer 1.*state differs/),
    ]);
  });

  test('can be used with the keyboard alone', async () => {
    const page = await open('page.html');
    const failure = page.locator('.failure').last();
    const controls = await page.locator('a, button, input, [tabindex="0"]').count();
    const reached = new Set();
    for (let presses = 0; presses < controls; presses++) {
      await page.keyboard.press('Tab');
      reached.add(
        await page.evaluate(() => document.activeElement.getAttribute('class')?.split(' ')[0]),
      );
    }
    expect([...reached]).toEqual(
      expect.arrayContaining(['copy', 'flag', 'state', 'entity', 'events', 'listing']),
    );

    await failure.getByRole('button', { name: 'hash noticed' }).press('Enter');
    expect(await failure.locator('h3.now').textContent()).toMatch(/^Tick 4/);
    await failure.locator('.entity[tabindex="0"]').focus();
    const focused = () => page.evaluate(() => document.activeElement.textContent);
    for (let presses = 0; presses < 5 && !(await focused()).startsWith('camp'); presses++)
      await page.keyboard.press('ArrowRight');
    await page.keyboard.press('Enter');
    expect(await failure.locator('tr.picked th').textContent()).toBe('camp');
  });

  test('shows the tick of its slider after Back', async () => {
    const page = await open('page.html');
    const failure = page.locator('.failure').last();
    await failure.getByRole('slider').fill('4');
    await page.goto('about:blank');
    await page.goBack();
    // A browser puts its controls back a moment after the page has loaded.
    await page.evaluate(() => new Promise((done) => setTimeout(done, 200)));
    const tick = await failure.getByRole('slider').inputValue();
    expect(await failure.locator('h3.now').textContent()).toMatch(new RegExp(`^Tick ${tick}\\D`));
  });

  test.each(['page.html', 'restore.html', 'terrain.html'])('%s fits a phone', async (name) => {
    const page = await open(name, { viewport: { width: 320, height: 640 } });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  });

  test('says what a restore lost, and nothing of a hash that the game lacks', async () => {
    const page = await open('restore.html');
    const facts = await page.textContent('.facts');
    expect(facts).toMatch(
      /lost something that state\(\) does not show.*cooldownTicks was 0, not \d/,
    );
    expect(await texts(page.locator('.flag'))).toEqual([
      expect.stringMatching(/^first symptom/),
      expect.stringMatching(/^snapshot restored/),
    ]);
    expect(await page.locator('.strip .dot:is(.snapshots, .restores)').count()).toBe(2);
    expect(await page.innerText('.failure')).not.toContain('hash');
  });

  test('gives a case that has no file as a download, which the copied line replays', async () => {
    const page = await open('restore.html', { permissions: ['clipboard-read', 'clipboard-write'] });
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link').click(),
    ]);
    await download.saveAs(join(folder, download.suggestedFilename()));
    await page.getByRole('button', { name: 'Copy' }).click();
    await page.getByRole('button', { name: 'Copied' }).waitFor();
    const line = await page.evaluate(() => navigator.clipboard.readText());
    const { status, stdout } = lockcheck(line.replace('npx lockcheck ', '').split(' '));
    expect([status, stdout]).toEqual([1, expect.stringContaining('cooldownTicks')]);
  });

  test("shows a protocol's faults and repairs, and does not call equal states different", async () => {
    const page = await open('terrain.html');
    expect(await page.textContent('.failure h2')).toContain('recovery from a fault went wrong');
    expect(await texts(page.locator('h3 .badge'))).toEqual([
      'state equal',
      'hashes equal',
      'check failed',
    ]);
    expect(await page.textContent('.failure > .note')).toContain('states are equal');
    expect(await texts(page.locator('.events :is(.faults, .repairs) code'))).toEqual([
      expect.stringContaining('fault on peer 1: garblePatch'),
      'peer 1 recovers by a repair of its tiles',
      'peer 1 recovers by a resync of its digest',
    ]);
  });

  test('gives the verdict, the properties and the differences of the run', async () => {
    const page = await open('page.html');
    expect(await page.textContent('h1')).toBe('lockcheck fail');
    const cells = (name) =>
      texts(
        page.locator('.subject tr', { has: page.getByText(name, { exact: true }) }).locator('td'),
      );
    expect((await cells('snapshot-round-trip'))[1]).toBe('skipped');
    expect(await cells('local-player')).toEqual([
      'local-player',
      ...Array(2).fill(expect.stringMatching(/^\d+$/)),
    ]);
  });
});
