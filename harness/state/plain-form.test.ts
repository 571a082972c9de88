import { expect, it } from 'vitest';
import { copyState } from './copy-state.js';
import { diffState } from './diff-state.js';
import { digestState } from './digest-state.js';
import { mapParts } from './map-parts.js';

class Queue extends Array {}
const exact = { exact: false };
const digestOf = (state) => digestState(state, exact).digest;

it.each([
  ['held.(next)', (next) => Object.assign(new Map([['next', 0]]), { next })],
  ['held.next', (next) => Object.assign(new Set([0]), { next })],
  ['held.head', (head) => Object.assign(Queue.of(5, 6), { head })],
  ['held.1', (item) => Object.assign(Queue.of(5, item), { head: 0 })],
  ['held.message', (count) => Object.assign(new Error(`${count} left`), { code: 7 })],
  ['held', (number) => Object(number)],
])('a difference at %s is seen by the digest, the copy and the parts', (path, make) => {
  const states = [1, 2].map((value) => ({ held: make(value) }));
  const copies = states.map((state) => structuredClone(copyState(mapParts(state, (part) => part))));
  expect(digestOf(states[0])).not.toBe(digestOf(states[1]));
  expect(copies.map(digestOf)).toEqual(states.map(digestOf));
  expect(diffState(copies[0], copies[1], exact)).toMatchObject([{ path }]);
});

it('a collection that adds only behaviour equals the plain one', () => {
  const withDefault = Object.assign(new Map([['a', 1]]), { makeDefault: () => 0 });
  expect(digestOf([withDefault, Queue.of(1)])).toBe(digestOf([new Map([['a', 1]]), [1]]));
});

it('a cycle through such a field is refused', () => {
  const world = { units: new Map() };
  Object.assign(world.units, { world });
  expect(() => digestOf(world)).toThrow('is cyclic at units.(world)');
});
