import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffState } from '../../state/diff-state.js';
import { StateRows } from './state-rows.js';
import { visibleLines } from './viewer/state-table.js';

/** The lines that the page shows at first. */
function opened(first, second, { path = null, exact = false } = {}) {
  const table = new StateRows(exact, path);
  const root = table.rows[table.add([first, second])];
  const lines = visibleLines(table.rows, root, [path], new Map());
  const marked = lines.filter(({ row }) => row?.differs && (!row.children || row.isOneSided));
  return { table, lines, marked, paths: marked.map(({ id }) => id.replace(/^row |^root$/, '')) };
}

test('exactly the paths that the harness calls different are marked, and are open', () => {
  const leaf = fc.constantFrom(0, -0, 5e-324, 1.5, Number.NaN, 1n, '1', null, undefined);
  const key = fc.constantFrom('a', 'b', '1');
  const { state } = fc.letrec((tie) => ({
    state: fc.oneof(
      { maxDepth: 3 },
      leaf,
      fc.array(tie('state'), { maxLength: 3 }),
      fc.dictionary(key, tie('state')),
      fc.array(fc.tuple(fc.oneof(key, fc.constant(1)), tie('state'))).map((all) => new Map(all)),
      fc.array(leaf, { maxLength: 2 }).map((all) => new Set(all)),
      fc.array(fc.constantFrom(0, 1e-40, 1), { maxLength: 2 }).map((all) => Float32Array.from(all)),
    ),
  }));
  fc.assert(
    fc.property(state, state, fc.boolean(), (first, second, exact) => {
      const expected = diffState(first, second, { exact }).map(({ path }) => path);
      expect(opened(first, second, { exact }).paths.sort()).toEqual(expected.sort());
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a differing float shows its bits at its own width', () => {
  const { marked } = opened({ speed: Float32Array.of(1) }, { speed: Float32Array.of(1.5) });
  expect(marked.map(({ row }) => row)).toEqual([
    { key: 'speed.0', texts: ['1', '1.5'], bits: ['0x3f800000', '0x3fc00000'], differs: true },
  ]);
});

test('equal fields are folded around a difference', () => {
  const unit = (odd) => Array.from({ length: 150 }, (_, index) => (index === 70 ? odd : 0));
  const { lines } = opened(unit(1), unit(2));
  expect(lines.map((line) => line.foldedCount ?? line.row.key)).toEqual([70, '70', 79]);
});

test("the failure's path is open before it differs", () => {
  const state = { units: { a: { health: 1 }, b: { health: 2 } } };
  const { lines } = opened(state, state, { path: 'units.b.health' });
  expect(lines.map(({ row }) => row.key)).toEqual(['units', 'a', 'b', 'health']);
});

test("a huge state is cut, and keeps the failure's path and a late difference", () => {
  const world = (shift) => ({
    units: Array.from({ length: 2000 }, (_, id) => Array.from({ length: 50 }, () => id + shift)),
    heights: new Int16Array(1_000_000).fill(shift, 999_999),
  });
  const everywhere = opened(world(0), world(1), { path: 'units.1999.49' });
  expect(everywhere.table.bytes).toBeLessThan(350_000);
  expect(everywhere.paths).toContain('units.1999.49');
  expect(everywhere.lines.some(({ cutCount }) => cutCount > 1800)).toBe(true);
  expect(opened(world(0), { ...world(1), units: world(0).units }).paths).toEqual([
    'heights.999999',
  ]);
});

test('a Map whose order is the failure is marked, and no other failure marks one', () => {
  const [ab, ba] = ['ab', 'ba'].map((keys) => ({
    queue: new Map([...keys].map((key) => [key, 1])),
  }));
  const marks = (path) => opened(ab, ba, { path }).table.rows.filter(({ differs }) => differs);
  expect(marks('queue.(order)').map(({ key }) => key)).toEqual(['queue', 'state']);
  expect(marks('gold')).toEqual([]);
});
