import { expect, it } from 'vitest';
import { diffState } from './diff-state.js';

const diff = (first, second, options = {}) =>
  diffState(first, second, { exact: false, ...options });
const pathsOf = (...args) => diff(...args).map(({ path }) => path);
const textsOf = (...args) => diff(...args)[0].values.map(({ text }) => text);

it('gives the path, its pattern and both values', () => {
  const state = (speed) => ({ units: { 'unit#3': { hp: 1, velocity: [speed, 0] } } });
  expect(diff(state(1), state(2))).toEqual([
    {
      path: 'units.unit#3.velocity.0',
      pattern: 'units.*.velocity.*',
      values: [{ text: '1' }, { text: '2' }],
    },
  ]);
});

it("takes a Map's keys for ids", () => {
  const state = (hp) => new Map([['orc', { hp }]]);
  expect(diff(state(1), state(2))).toMatchObject([{ path: 'orc.hp', pattern: '*.hp' }]);
});

it("shows the bits of floats, at the float's own width", () => {
  const bitsOf = (...args) => diff(...args)[0].values.map(({ bits }) => bits);
  expect(bitsOf(0.5, 1)).toEqual(['0x3fe0000000000000', '0x3ff0000000000000']);
  expect(bitsOf(Float32Array.of(0.5), Float32Array.of(1))).toEqual(['0x3f000000', '0x3f800000']);
});

it.each([
  ['a field', { hp: 1 }, {}],
  ['an item', [1], []],
  ['an element', Uint8Array.of(1), new Uint8Array()],
  ['an entry', new Map([['hp', 1]]), new Map()],
])('shows %s that one side lacks', (_, longer, shorter) => {
  expect(textsOf(longer, shorter)).toEqual(['1', '(missing)']);
  expect(textsOf(shorter, longer)).toEqual(['(missing)', '1']);
});

it('names a member that one Set lacks', () => {
  expect(textsOf(new Set([1, 2]), new Set([1]))).toEqual(['a Set with 2', 'a Set without it']);
});

it("lists differences in the first state's order, up to the limit", () => {
  const states = [
    { b: [1, 1], a: 1 },
    { c: 2, a: 2, b: [2, 2] },
  ];
  expect(pathsOf(...states)).toEqual(['b.0', 'b.1', 'a', 'c']);
  expect(pathsOf(...states, { countMax: 2 })).toEqual(['b.0', 'b.1']);
});

it('leaves out what it is told to, and does not count it', () => {
  const state = (value) => ({ fx: { glow: [value] }, hp: value });
  const ignore = (keys) => keys.join() === 'fx';
  expect(pathsOf(state(1), state(2), { ignore, countMax: 1 })).toEqual(['hp']);
});

it.each([
  ['a Set', (keys) => new Set(keys)],
  ['a Map', (keys) => new Map(keys.map((key) => [key, 1]))],
])('names the order of %s when asked to, and only where the keys are the same', (_, make) => {
  const states = (...lists) => lists.map((keys) => ({ ranks: make(keys) }));
  const swapped = states(['a', { id: 1 }, 0], ['a', 0, { id: 1 }]);
  expect(pathsOf(...swapped)).toEqual([]);
  expect(pathsOf(...swapped, { order: true })).toEqual(['ranks.(order)']);
  expect(textsOf(...swapped, { order: true })[1]).toBe('0 at position 1');
  expect(pathsOf(...states(['a', 'b'], ['b', 'c']), { order: true })).not.toContain(
    'ranks.(order)',
  );
});
