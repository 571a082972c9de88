import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Dice } from '../contract/dice.js';
import { trialOfCase } from '../corpus/case-trial.js';
import { generateScenario } from '../generate/generate-scenario.js';
import { withExecutor } from '../play/executor.js';
import { failureOf } from '../play/failure.js';
import { readKnownBugs } from '../run/read-known-bugs.js';
import { blankSubjectReport } from '../run/run-subject.js';
import { searchSubject } from '../run/search-subject.js';
import { inProcess, settingsOf } from '../run/testing/in-process.js';
import { settle } from '../run/verdict.js';
import { BRANCHES } from '../runtime/branches.js';
import { confirm } from './confirm.js';
import { KnownBugs } from './known-bugs.js';

/** Each delivery changes both fields, so a bug in one always comes with a bug in the other. */
const mill = ({ forgets = [], skews = [], step = (_world) => {}, deliver = () => {} }) => ({
  ticks: 20,
  commands: { deliver: fc.integer({ min: 1, max: 9 }) },
  create(peer) {
    const world = { flour: 0, debt: 0, age: 0 };
    return {
      apply({ args }) {
        deliver();
        for (const field of ['flour', 'debt'])
          world[field] += args + (skews.includes(field) ? peer.localPlayer : 0);
      },
      step: () => step(world),
      state: () => world,
      snapshot: () => ({ ...world, ...Object.fromEntries(forgets.map((field) => [field, 0])) }),
      restore: (saved) => Object.assign(world, saved),
    };
  },
});

/** Finds the first game's bug and marks it as known. Then runs the second game. */
async function runAfter(known, today, property, changes = {}) {
  const loaded = inProcess(mill(known));
  const corpus = join(dirname(loaded.bundlePath), 'corpus');
  await searchSubject(loaded, settingsOf({ corpus, properties: [property] }));
  const paths = readdirSync(join(corpus, 'game')).map((name) => join(corpus, 'game', name));
  for (const path of paths)
    writeFileSync(
      path,
      JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), expect: 'fail' }),
    );

  const changed = inProcess(mill(today));
  const settings = settingsOf({ properties: [property], ...changes });
  const found = await searchSubject(
    changed,
    settings,
    await readKnownBugs(changed, paths, settings),
  );
  const blank = blankSubjectReport(changed);
  const reach = { ...blank.reach, ...found.totals.reach };
  const subject = { ...blank, ...found.totals, reach, properties: found.properties };
  return settle({ seed: 1, subjects: [subject], failures: found.failures, durationMs: 0 });
}

test.each([
  ['forgets', 'snapshot-round-trip'],
  ['skews', 'hash-equality'],
])('a game that %s one field passes, and fails once it is two', async (bug, property) => {
  const alone = await runAfter({ [bug]: ['flour'] }, { [bug]: ['flour'] }, property);
  expect(alone).toMatchObject({ verdict: 'pass', subjects: [{ endedAtKnownBugs: 0 }] });
  expect(alone.subjects[0].knownFailures).toBeGreaterThan(5);
  const both = await runAfter({ [bug]: ['flour'] }, { [bug]: ['flour', 'debt'] }, property);
  expect(both.failures).toMatchObject([{ path: 'debt', commands: 1 }]);
});

test('a run that never gets past a known bug is inconclusive', async () => {
  const step = (world) => {
    if (++world.age === 2) throw new Error('worn out');
  };
  const report = await runAfter({ step }, { step }, 'hash-equality');
  expect(report.inconclusive).toEqual([expect.stringMatching(/20 of 20 .* past a known bug/)]);
});

test('a case that has come to show another field does not make that a known bug', async () => {
  const [known, today] = [{ forgets: ['flour'] }, { forgets: ['debt'] }];
  const { failures } = await runAfter(known, today, 'snapshot-round-trip');
  expect(failures).toMatchObject([{ path: 'debt' }]);
});

test('a case that has come to throw in another call does not make that a known bug', async () => {
  const jam = () => expect.unreachable();
  const step = ({ flour }) => flour > 0 && jam();
  const { failures } = await runAfter({ step }, { deliver: jam }, 'hash-equality');
  expect(failures).toMatchObject([{ kind: 'crash', system: 'apply:deliver' }]);
});

test("the plays that look past a known bug count against a heavy game's budget", async () => {
  const counters = new Int32Array(1);
  Reflect.set(globalThis, Symbol.for(BRANCHES), counters);
  onTestFinished(() => void Reflect.deleteProperty(globalThis, Symbol.for(BRANCHES)));
  const step = () => counters.fill(counters[0] + 1e6);
  const runsOf = async (skews) => {
    const known = { skews: ['flour'] };
    const byDefault = { runs: 200, isWorkBounded: true };
    return (await runAfter(known, { skews, step }, 'hash-equality', byDefault)).runs;
  };
  expect(await runsOf(['flour'])).toBeLessThan(await runsOf([]));
});

test('the case of a bug that was found beside a known one passes once that bug alone is fixed', async () => {
  const [known, both] = [{ forgets: ['flour'] }, { forgets: ['flour', 'debt'] }];
  const [{ caseData }] = (await runAfter(known, both, 'snapshot-round-trip')).failures;
  const failureIn = (game) =>
    withExecutor(inProcess(mill(game)), 5000, (executor) =>
      confirm(executor, trialOfCase(caseData)),
    );
  expect(await failureIn(both)).toMatchObject({ kind: 'desync' });
  expect(await failureIn(known)).toBeUndefined();
});

test('a bug is still known where only some of its fields differ', async () => {
  const [known, today] = [{ forgets: ['flour', 'debt'] }, { forgets: ['debt'] }];
  expect((await runAfter(known, today, 'snapshot-round-trip')).verdict).toBe('pass');
});

describe('with two known bugs in every scenario', () => {
  /** Each own difference skews the field of its name. */
  async function subtractFrom(knownFields, forgets) {
    const loaded = inProcess({
      commands: {},
      ownDifferences: { mod: '', skin: '' },
      create({ differences }) {
        const world = { mod: 0, skin: 0, age: 1, gold: 1 };
        const skewed = () => ({ mod: +differences.has('mod'), skin: +differences.has('skin') });
        return {
          apply() {},
          step: () => Object.assign(world, skewed()),
          state: () => world,
          snapshot: () => ({ ...world, [forgets]: 0 }),
          restore: (saved) => Object.assign(world, saved),
        };
      },
    });
    const known = new KnownBugs();
    for (const pattern of knownFields) {
      const isPlain = pattern !== 'age';
      const property = isPlain ? 'hash-equality' : 'snapshot-round-trip';
      const facts = { pattern, patterns: [pattern], differences: isPlain ? [pattern] : [] };
      known.add(failureOf({ property }, { kind: 'desync', ...facts, unexplained: undefined }));
    }
    const differences = knownFields.filter((field) => field !== 'age');
    const match = { seed: 1, ticks: 3, commands: [] };
    const scenario = generateScenario(loaded, { differences }, new Dice(''), { match });
    const plan = { from: 0, restores: [{ tick: 0, peer: 0, into: 'new' }] };
    return withExecutor(loaded, 5000, async (executor) => {
      const trial = { property: 'snapshot-round-trip', scenario, plan };
      return known.subtract(executor, (await executor.play(trial, { isolation: 'warm' })).failure);
    });
  }

  test("a property's own claim is still checked", async () => {
    const { failure } = await subtractFrom(['mod', 'skin'], 'gold');
    expect(failure).toMatchObject({ property: 'snapshot-round-trip' });
  });

  test('the search gets past both, though only one has a difference', async () => {
    expect(await subtractFrom(['age', 'mod'], 'age')).toEqual({ isPast: true });
  });
});
