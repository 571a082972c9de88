import { describe, expect, it } from 'vitest';
import { PROCESS_DIFFERENCES } from '../contract/differences.js';
import { settingsForBatch } from './table.js';
import { describeShims, runBuiltIns, runSamples } from './testing/describe-shims.js';

describeShims(process.execPath);

const differences = [...PROCESS_DIFFERENCES];
const settings = { clockRate: 3, clockOffsetMs: -5000, clockStepMs: 0.125 };
const first = await runSamples({ settings });
const second = await runSamples({ differences, settings });
const firstLater = await runSamples({ moment: [7, 120, 1] });
const secondLater = await runSamples({ differences, settings, moment: [7, 120, 1] });

describe('libm', () => {
  const bitsOf = (text) => new BigInt64Array(Float64Array.of(Number(text)).buffer)[0];
  const changed = [...first.maths.keys()].filter((at) => first.maths[at] !== second.maths[at]);

  it('changes the last bit and no other', () => {
    const masks = changed.map((at) => bitsOf(first.maths[at]) ^ bitsOf(second.maths[at]));
    expect(new Set(masks)).toEqual(new Set([1n]));
    expect(changed.length).toBeGreaterThan(first.maths.length / 2);
  });

  it('leaves small whole results alone, except lengths that are only rounded to one', () => {
    const whole = changed.filter((at) => /^-?\d{1,12}$/.test(first.maths[at]));
    const isLength = (at) => Math.floor(at / 1000) === 12;
    expect(whole.filter((at) => !isLength(at))).toEqual([]);
  });

  it('gives what other engines give where a length or a root is whole', () => {
    expect(second.exactLooking).toEqual([101, 5.999999999999999]);
  });

  it('gives the same results at any moment', () => {
    expect(secondLater.maths.join()).toBe(second.maths.join());
  });
});

describe('sort', () => {
  it('gives the stable order for any consistent comparator', () => {
    expect(second.sorted).toEqual(first.sorted);
    expect(second.typedSorted).toEqual(first.typedSorted);
  });
});

describe('random', () => {
  it('is uniform, with no link between one draw and the next', () => {
    const cells = new Array(100).fill(0);
    for (let at = 0; at < second.draws.length; at += 2) {
      cells[Math.floor(second.draws[at] * 10) * 10 + Math.floor(second.draws[at + 1] * 10)]++;
    }
    const chiSquared = cells.reduce((sum, count) => sum + (count - 100) ** 2 / 100, 0);
    expect(cells).toHaveLength(100);
    // The 99.9th percentile for 99 degrees of freedom.
    expect(chiSquared).toBeLessThan(148);
  });

  it('shares no draw between peers, seeds, ticks, phases or streams', async () => {
    const others = [
      await runSamples({ moment: [8, 60, 1] }),
      await runSamples({ moment: [7, 60, 2] }),
      await runSamples({ draws: { stream: 1, round: 0, repeats: true } }),
    ];
    const draws = [first, second, firstLater, ...others].flatMap((run) => run.draws);
    expect(new Set(draws).size).toBe(draws.length);
  });

  it('gives other UUIDs in another round, in the same order, and changes nothing else', async () => {
    const later = await runSamples({ draws: { stream: 0, round: 70_000, repeats: true } });
    const ranks = ({ uuids }) => uuids.map((uuid) => uuids.toSorted().indexOf(uuid));
    expect(new Set([...first.uuids, ...later.uuids].map((uuid) => uuid.slice(0, 8))).size).toBe(
      100,
    );
    expect(ranks(later)).toEqual(ranks(first));
    expect(later.draws).toEqual(first.draws);
  });
});

describe('clock', () => {
  it.each([
    ['a second in 60 ticks on the first peer', first, firstLater, 1000],
    ["at the second peer's rate", second, secondLater, 3000],
  ])('advances %s', (_, earlier, later, elapsedMs) => {
    const elapsed = later.clocks.map((ms, at) => Math.round(ms - earlier.clocks[at]));
    expect(elapsed).toEqual([elapsedMs, elapsedMs, elapsedMs]);
  });

  it('steps with each read on the second peer', () => {
    expect(second.reads[2] - second.reads[0]).toBeCloseTo(2 * 0.125, 6);
  });

  it("has the second peer's offset", () => {
    expect(second.clocks[0] - first.clocks[0]).toBe(-5000 + 2000);
  });
});

describe('platform', () => {
  it('gives other words for an error of the same class', () => {
    expect(second.errors).toEqual([
      ['TypeError', `can't access property "hp" of undefined`],
      ['SyntaxError', 'JSON Parse error: Unexpected EOF'],
      ['RangeError', 'invalid array length'],
    ]);
    expect(first.errors[2]).toEqual(['RangeError', 'Invalid array length']);
  });

  it('gives a stack with no heading', () => {
    expect([first.stack, second.stack]).toEqual(['Error: where', expect.stringMatching(/^stack@/)]);
  });
});

it('doubts a worker that it cannot reach, and knows when an order was changed', async () => {
  const probes = await runBuiltIns({ differences });
  expect(probes['async-order workers'].doubts).toEqual([expect.stringContaining('a worker')]);
  expect([probes.import.hasReordered, probes['async-order files'].hasReordered]).toEqual([
    false,
    true,
  ]);
});

it('has a pool around a small buffer only under memory', () => {
  expect([first.pool, second.pool]).toEqual([4, 20]);
});

describe('the settings of batches', () => {
  it('leave the first peer in en-US and UTC', () => {
    expect([first.fraction, first.offset]).toEqual(['0.5', 0]);
  });

  it('have a decimal comma at first, as has a case that names no language', async () => {
    for (const settings of [settingsForBatch(0), { locale: 'haw-US' }]) {
      expect((await runSamples({ differences, settings })).fraction).toBe('0,5');
    }
  });

  it.each([0, 1, 2, 3, 4, 5, 6, 7, 8])(
    'differ in order, language and zone in %i',
    async (batch) => {
      const other = await runSamples({ differences, settings: settingsForBatch(batch) });
      expect(other.order).not.toEqual(first.order);
      expect(other.language).toBe(settingsForBatch(batch).language);
      expect(other.offset).not.toBe(0);
    },
  );
});
