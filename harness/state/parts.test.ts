import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { diffState } from './diff-state.js';
import { StateReader } from './state-reader.js';

const reader = new StateReader({ exact: false });
const pathsOf = (...states) =>
  diffState(...states.map((state) => reader.copy(state)), { exact: false }).map(({ path }) => path);

function withoutEqualParts(...states) {
  const [own, other] = states.map((state) => reader.digestParts(state));
  const equal = new Set([...own.keys()].filter((id) => own.get(id) === other.get(id)));
  return states.map((state) => reader.copy(state, equal));
}

it('keeps only the entity that differs', () => {
  const world = (hp) => ({ tick: 3, units: { a: { hp: 1 }, b: { hp } }, shots: [{ x: 1 }] });
  const [first] = withoutEqualParts(world(1), world(2));
  expect(first).toEqual({ tick: 3, units: { a: null, b: { hp: 1 } }, shots: [null] });
});

it('loses and adds no difference when equal parts are left out', () => {
  const leaf = fc.constantFrom(0, 1, null, new Date(1), Uint8Array.of(1), new Set([1]));
  const containerOf = (child) => {
    const entries = fc.array(fc.tuple(fc.constantFrom('a', '0', 0, 1n), child), { maxLength: 3 });
    return fc.oneof(
      leaf,
      fc.array(child, { maxLength: 2 }),
      entries.map(Object.fromEntries),
      entries.map((list) => new Map(list)),
    );
  };
  const state = containerOf(containerOf(containerOf(leaf)));
  const agrees = (first, second) =>
    void expect(pathsOf(...withoutEqualParts(first, second))).toEqual(pathsOf(first, second));
  fc.assert(fc.property(state, state, agrees), { seed: 1, numRuns: 1000 });
});
