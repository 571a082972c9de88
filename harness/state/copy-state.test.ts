import { describe, expect, it } from 'vitest';
import { InputError } from '../plumbing/input-error.js';
import { copyState } from './copy-state.js';
import { digestState } from './digest-state.js';
import { STATE_DEPTH_MAX } from './limits.js';

const nested = (depth) => (depth === 0 ? 1 : { next: nested(depth - 1) });

function cyclic(link) {
  const unit = {};
  unit.friends = link(unit);
  return { unit };
}

it('shares nothing with the original', () => {
  const make = () => ({ list: [{ hp: 1 }], byId: new Map([['a', [1]]]), bytes: Uint8Array.of(1) });
  const live = make();
  const copy = copyState(live);
  live.list[0].hp++;
  live.byId.get('a').push(2);
  live.bytes[0]++;
  expect(copy).toEqual(make());
});

it('keeps a field named __proto__ as a field', () => {
  const copy = copyState(JSON.parse('{ "__proto__": { "hp": 1 } }'));
  expect(Object.entries(copy)).toEqual([['__proto__', { hp: 1 }]]);
});

describe.each([
  ['copyState', copyState],
  ['digestState', (state) => digestState(state, { exact: false })],
])('%s', (_, read) => {
  it.each([
    [{ units: [{ think() {} }] }, 'holds a function at units.0.think.'],
    [new Map([['kind', Symbol('orc')]]), 'holds a symbol at kind.'],
    [{ seen: new WeakSet() }, 'holds a WeakSet at seen.'],
    [Promise.resolve(), 'holds a Promise.'],
    [{ units: new Map().values() }, 'holds a Map Iterator at units.'],
    [cyclic((unit) => [unit, unit]), 'is cyclic at unit.friends.0.'],
    [cyclic((unit) => new Set([unit])), 'is cyclic at unit.friends.(member).'],
    [cyclic((unit) => new Map([[unit, 1]])), 'is cyclic at unit.friends.(key).'],
    [nested(STATE_DEPTH_MAX + 1), `deeper than the limit of ${STATE_DEPTH_MAX} at next.next.`],
  ])('refuses case %#, with the place', (state, message) => {
    expect(() => read(state)).toThrow(InputError);
    expect(() => read(state)).toThrow(message);
  });

  it('takes the deepest state allowed, and an object that appears twice', () => {
    const shared = { hp: 1 };
    expect(() => read(nested(STATE_DEPTH_MAX))).not.toThrow();
    expect(() => read([shared, shared])).not.toThrow();
  });
});
