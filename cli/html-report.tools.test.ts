import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, launch, type Page } from 'puppeteer-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import which from 'which';
import { htmlReport } from '../harness/report/html/html-report.js';
import { sampleReport } from '../harness/report/testing/sample-report.js';

const folder = mkdtempSync(join(tmpdir(), 'lockcheck-page-'));
afterAll(() => rmSync(folder, { recursive: true }));

function replay(path, name) {
  const args = ['--import', 'tsx', 'cli/main.ts', 'replay', path, '--html', join(folder, name)];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  expect(status, stderr).toBe(1);
}

function replayParade(name, changes) {
  const subject = resolve('cli/fixtures/parade.ts');
  const plain = { format: 1, subject, property: 'hash-equality', expect: 'pass', differences: [] };
  const tunes = Array.from({ length: 60 }, (_, tempo) => ({ tempo }));
  const data = { ...plain, seed: 0, ticks: 6, commands: [], setup: { tunes }, ...changes };
  writeFileSync(join(folder, 'case.json'), JSON.stringify(data));
  replay(join(folder, 'case.json'), name);
}

beforeAll(async () => {
  replayParade('parade.html', {});
  replayParade('lost.html', { defect: 'lost' });
  replay('corpus/terrain/fault-recovery-9be162cc.json', 'terrain.html');
  const passing = sampleReport({
    runs: 5,
    differences: { clock: { scenarios: 5, met: 0 }, sort: { scenarios: 5, met: 2 } },
  });
  const [{ faults, reach }] = passing.subjects;
  Object.assign(faults, { repaired: 3, ineffective: 1 });
  Object.assign(reach, { explored: 90, uncompared: 4 });
  writeFileSync(join(folder, 'passing.html'), await htmlReport(passing, new Map()));
}, 240_000);

describe.each([
  ['chrome', 'chromium'],
  ['firefox', 'firefox-esr'],
])('the page in %s', (kind, program) => {
  let browser: Browser;
  let page: Page;
  beforeAll(async () => {
    const args = kind === 'chrome' ? ['--no-sandbox'] : [];
    browser = await launch({
      browser: kind,
      executablePath: which.sync(program),
      args,
      timeout: 120_000,
    });
    page = await browser.newPage();
  }, 180_000);
  afterAll(() => browser?.close());

  async function open(name, width = 1200) {
    await page.setViewport({ width, height: 800 });
    await page.goto(pathToFileURL(join(folder, name)).href);
  }
  const text = (selector) => page.$eval(selector, (one) => one.textContent);
  const isInTable = (selector) =>
    page.$eval(selector, (row) => {
      const [own, box] = [row, row.closest('.state')].map((one) => one.getBoundingClientRect());
      return own.top >= box.top && own.bottom <= box.bottom;
    });
  async function clickEntity(path) {
    for (const entity of await page.$$('.entity')) {
      const title = await entity.evaluate((one) => one.textContent);
      if (title.startsWith(`${path}:`)) return (await entity.$('.side-0')).click();
    }
    throw new Error(`${path} is not on the map.`);
  }

  test('a click on a repair or a resync lands after it, and the stop before has its own heading', async () => {
    await open('terrain.html');
    const repairs = await page.$$('.events .repairs button');
    expect(repairs).toHaveLength(2);
    for (const repair of repairs) {
      await repair.click();
      expect(await text('h3.now')).toContain('after the repair');
      await page.click('[aria-label="Step back"]');
      expect(await text('h3.now')).toMatch(/before the repair.*state differs/);
    }
  });

  test('a difference that outlasts a repair is explained, with the tick on which it ends', async () => {
    await open('terrain.html');
    await page.click('.events .repairs button');
    expect(await text('.viewer .note')).toMatch(/still differ.*agree again on tick \d+/);
    await page.click('.flag:last-child');
    expect(await text('h3.now')).toContain('state equal');
  });

  test('a failure between positions opens on its own tick, and says why it has no state', async () => {
    await open('lost.html');
    expect(await text('h3.now')).toMatch(/^Tick 3\s*check failed/);
    expect(await text('.viewer .note')).toMatch(/equal positions.*peer 1 has no position/);
    await page.click('.panes .boxed:last-child');
    expect(await text('h3.now')).toMatch(/^Tick 5/);
  });

  test("the failure's row is in view after a step and back", async () => {
    await open('parade.html');
    await page.click('.state .folded button');
    await page.focus('input');
    for (const key of ['ArrowLeft', 'ArrowRight']) await page.keyboard.press(key);
    expect(await isInTable('.pinned')).toBe(true);
  });

  test('a click on the map opens a folded parent, or says that the entity is left out', async () => {
    await open('parade.html');
    await clickEntity('marchers.42');
    await page.$eval('.state button', (marchers) => marchers.click());
    expect(await text('.state')).not.toContain('pace');
    await clickEntity('marchers.42');
    expect([await text('.picked th'), await isInTable('.picked')]).toEqual(['42', true]);
    await clickEntity('marchers.255');
    expect(await text('.picked')).toMatch(/marchers.255 .*left out for size/);
    expect(await isInTable('.picked')).toBe(true);
  });

  test('long settings open to their end, and paths that are not named are counted', async () => {
    await open('parade.html');
    expect(await text('.facts')).toMatch(/marchers.108.pace and 3 more/);
    expect(await text('summary')).toMatch(/\}, … all of it$/);
    await page.click('summary');
    expect(await text('details')).toContain('"tempo": 59');
  });

  test.each(['parade.html', 'terrain.html'])(
    '%s has touch targets of 24 pixels on a phone',
    async (name) => {
      await open(name, 320);
      const small = await page.$$eval('a, button, input, summary, .strip, .entity', (all) =>
        all
          .filter(
            (one) =>
              Math.min(one.getBoundingClientRect().width, one.getBoundingClientRect().height) <
              23.9,
          )
          .map((one) => one.className),
      );
      expect(small).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
        320,
      );
    },
  );

  test('a passing page explains its words, and warns of nothing harmless', async () => {
    await open('passing.html');
    const meanings = await page.$$eval('.meaning', (all) =>
      all.map((one) => one.textContent).join(),
    );
    for (const word of ['met', 'not seen', 'ineffective', 'left uncompared'])
      expect(meanings).toContain(`"${word}"`);
    expect(await page.$$('.skipped, .note')).toHaveLength(0);
  });
});
