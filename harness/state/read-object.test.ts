import RAPIER from '@dimforge/rapier2d-compat';
import { computed, signal } from '@preact/signals-core';
import * as vue from '@vue/reactivity';
import Decimal from 'decimal.js';
import { createDraft } from 'immer';
import Immutable from 'immutable';
import { autorun, makeObservable, observable } from 'mobx';
import { describe, expect, it, vi } from 'vitest';
import { InputError } from '../plumbing/input-error.js';
import { digestState, forEachChild, StateReader } from './state-reader.js';
import { compareStates } from './testing/compare-states.js';
import { MANY } from './testing/many.js';

const MANA = Symbol('mana');
const hidden = new WeakMap();
class Queue extends Array {}
class Sealed {
  with(hp) {
    hidden.set(this, hp);
    return this;
  }
  get hp() {
    return hidden.get(this);
  }
}
class Watched {
  id = 7;
  constructor(hp) {
    this.hp = hp;
    makeObservable(this, { hp: observable });
  }
}
class Row {
  id = 0;
  get hp() {
    return hidden.get(this);
  }
  set hp(hp) {
    hidden.set(this, hp);
  }
}
class Vector extends Float32Array {
  isDirty = false;
}
const Point = Immutable.Record({ x: 0 });

function memoryWith(byte) {
  const memory = new WebAssembly.Memory({ initial: 1 });
  new Uint8Array(memory.buffer)[9] = byte;
  return memory;
}

// biome-ignore format: a table
const HOLDERS = [
  ['held.Symbol(mana)', (n) => ({ x: 1, [MANA]: n })],
  ['held.armour', (n) => Object.assign(Object.create({ armour: n }), { x: 1 })],
  ['held.seed', (n) => Object.defineProperty({ x: 1 }, 'seed', { value: n })],
  ['held.5', (n) => ({ x: 1, 5: n })],
  ['held.toll', (n) => Object.assign([4], { toll: n })],
  ['held.scale', (n) => Object.assign(Float32Array.of(4), { scale: n })],
  ['held.(next)', (n) => Object.assign(new Map([['next', 0]]), { next: n })],
  ['held.next', (n) => Object.assign(new Set([0]), { next: n })],
  ['held.1', (n) => Object.assign(Queue.of(5, n), { head: 0 })],
  ['held.message', (n) => new Error(`${n} left`)],
  ['held.cause', (n) => new Error('failed', { cause: n })],
  ['held.hp', (n) => new Sealed().with(n)],
  ['held.gold', (gold) => ({ x: 1, get gold() { return gold; } })],
  ['held.gold', (gold) => ({ x: 1, get gold() { return [gold][0]; } })],
  ['held.hp', (hp) => Object.assign(new Row(), { hp })],
  ['held.hp', (hp) => Object.defineProperty({ x: 1 }, 'hp', { get: () => hp, set() {} })],
  ['held.loot', (loot) => Object.assign(new Uint8Array(5000), { loot })],
  ['held.sea level', (n) => Object.assign(new Uint8Array(5000), { 'sea level': n })],
  ['held.(value).0', (n) => Vector.of(n)],
  ['held.(value).299', (n) => new Vector(300).fill(n, 299)],
  ['held.value', (n) => vue.ref(n)],
  ['held.value.a.0', (n) => vue.ref({ a: [n] })],
  ['held.value', (n) => signal(n)],
  ['held.value', (n) => computed(() => n)],
  ['held.9', memoryWith],
  ['held.0', (n) => new WebAssembly.Global({ value: 'i32' }, n)],
  ['held.0.1', (n) => new Headers({ turn: n })],
  ['held', (n) => Object(n)],
  ['held', (n) => new Date(n)],
  ['held', (n) => Object.assign(/a/g, { lastIndex: n })],
  ['held', (n) => new URLSearchParams({ map: n })],
  ['held', (n) => new URL(`game:${n}`)],
  ['held', (n) => Symbol(`phase ${n}`)],
  ['held.turn', (n) => Object.assign(new EventTarget(), { turn: n })],
  ['held.(member).hp', (n) => new Set([{ id: 1, hp: n }, { id: 2, hp: 0 }])],
  ['held.d.0', (n) => new Decimal(n)],
  ['held.a.0', (n) => observable({ a: [n] })],
  ['held.hp', (n) => new Watched(n)],
  ['held.a', (n) => observable.map({ a: n })],
  ['held', (n) => observable.set([n])],
  ['held.value', (n) => observable.box(n)],
  ['held.a.0', (n) => createDraft({ a: [n] })],
  ['held.a.0', (n) => Immutable.fromJS({ a: [n] })],
  ['held.x', (n) => Point({ x: n })],
];

it.each(HOLDERS)('sees a difference at %s (%#), and none in an equal value', (path, make) => {
  expect(compareStates({ held: make(1) }, { held: make(2) }).paths).toEqual([path]);
  expect(compareStates({ held: make(1) }, { held: make(1) }).paths).toEqual([]);
});

it.each(HOLDERS)('sees %s (%#) among many plain objects that look like it', (_, make) => {
  const crowd = (n) => [
    ...Array.from({ length: 2 * MANY }, (_, at) => (at % 2 ? { x: 1 } : [4])),
    make(n),
  ];
  expect(compareStates(crowd(1), crowd(2)).paths).toHaveLength(1);
});

describe.each([
  ['instances', () => Object.assign(new Sealed(), { x: 1, y: 2 })],
  ['literals', () => ({ x: 1, y: 0.5 })],
  ['objects that grew', () => Object.assign({ x: 1 }, { label: 'a' })],
])('%s that were read many times', (_, make) => {
  const digestOf = (state) => new StateReader({ exact: false }).digest(state);

  it.each([
    ['a symbol', MANA, { value: 1, enumerable: true }],
    ['a hidden field', 'z', { value: 1 }],
    ['a numbered key', 7, { value: 1, enumerable: true, writable: true, configurable: true }],
    ['a hidden getter in place of a field', 'x', { get: () => 1, enumerable: false }],
  ])('show %s that they gain', (_, key, descriptor) => {
    const units = [make(), make()];
    const first = digestOf(units);
    for (let reading = 0; reading < MANY; reading++) digestOf(units);
    expect(digestOf(units)).toEqual(first);
    for (const unit of units) Object.defineProperty(unit, key, descriptor);
    expect(digestOf(units).digest).not.toBe(first.digest);
  });
});

it.each([[[]], [{ gone: undefined }]])('finds %o empty however often it is read', (state) => {
  const reader = new StateReader({ exact: false });
  expect(Array.from({ length: MANY }, () => reader.digest(state).empty)).not.toContain(false);
});

it('takes no notice of what a library or the engine keeps for itself', () => {
  const make = (isUsed) => {
    const watched = observable({ units: new Map([['a', 1]]), gold: observable.box(1) });
    const keys = Array.from({ length: 40 }, (_, at) => `k${isUsed ? at : 39 - at}`);
    const table = Immutable.Map(keys.map((key) => [key, 1]));
    if (isUsed) autorun(() => [watched.units.has('b'), watched.gold.get(), table.hashCode()]);
    return { watched, table, error: Object.assign(new Error('x'), { stack: `at ${isUsed}` }) };
  };
  expect(compareStates(make(true), make(false)).paths).toEqual([]);
});

it.each([
  ['Vue', vue.ref, vue.effect],
  ['Preact', signal, (read) => computed(read).subscribe(() => {})],
])(
  'takes no notice of how often a cell of %s was written, or of who watches it',
  (_, cell, watch) => {
    const used = cell(0);
    watch(() => used.value);
    used.value = 5;
    used.value = 1;
    expect(compareStates(used, cell(1)).paths).toEqual([]);
  },
);

it('calls no getter that a class has beside data, unless it has a setter', () => {
  class Deck {
    cards = [1, 2];
    get top() {
      return this.cards.pop();
    }
  }
  const deck = new Deck();
  compareStates(deck, deck);
  expect(deck.cards).toEqual([1, 2]);
});

describe('a field that a getter adds to its own object', () => {
  const withAccessor = (enumerable) =>
    class Unit {
      hp = 0;
      get path() {
        if (this.hp > 0 && !this.cache) {
          Object.defineProperty(this, 'cache', { value: [this.hp], enumerable });
        }
        return this.cache;
      }
      set path(_) {}
    };
  const [Listed, Unlisted] = [true, false].map(withAccessor);
  const withOwnGetter = () => ({
    hp: 0,
    get path() {
      if (this.hp > 0) this.cache ??= [this.hp];
      return this.cache;
    },
  });

  it.each([
    ['an own getter', withOwnGetter],
    ['an accessor', () => new Listed()],
    ['an accessor that hides it', () => new Unlisted()],
  ])('counts from the first reading on, with %s', (_, make) => {
    const unitWith = (hp) => Object.assign(make(), { hp });
    const digestOf = (state) => digestState(state, { exact: false }).digest;
    const withCache = digestOf({ hp: 3, cache: [3], path: [3] });
    // First with no known layout, and then with that of a unit which has no cache.
    for (let turn = 0; turn < 2; turn++) {
      const unit = unitWith(3);
      expect([digestOf(unit), digestOf(unit)]).toEqual([withCache, withCache]);
      digestOf(unitWith(0));
    }
  });
});

it('passes over functions that it cannot see into, and names each path once', () => {
  const burn = [].pop.bind([]);
  const bombs = (fuse) => ({ bombs: [1, 2].map(() => ({ fuse, burn })), hooks: [burn] });
  const { paths, reader } = compareStates(bombs(1), bombs(2));
  expect(paths).toEqual(['bombs.0.fuse', 'bombs.1.fuse']);
  expect([...reader.functions].sort()).toEqual(['bombs.*.burn', 'hooks.*']);
});

describe('what cannot be read', async () => {
  await RAPIER.init();
  const body = new RAPIER.World({ x: 0, y: 0 }).createRigidBody(RAPIER.RigidBodyDesc.dynamic());
  let count = 0;
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();

  // biome-ignore format: a table
  it.each([
    [new WeakMap(), 'holds a WeakMap at units.0. Its content cannot be read. Return a Map'],
    [new WeakRef({}), 'holds a WeakRef at units.0.'],
    [Promise.resolve(), 'holds a Promise at units.0.'],
    [(function* () {})(), 'holds a Generator at units.0.'],
    [new Map().values(), 'holds a Map Iterator at units.0.'],
    [setTimeout(() => {}), 'holds a timer at units.0.'],
    [new Blob([]), 'holds a Blob at units.0.'],
    [new WebAssembly.Table({ initial: 0, element: 'anyfunc' }), 'holds a WebAssembly.Table at units.0.'],
    [body, 'holds a handle into WebAssembly at units.0.rawSet.'],
    [Object.assign(Object.create({ __destroy__() {} }), { kB: 8 }), 'handle into WebAssembly at units.0.'],
    [Object.assign(Object.create({ free() {} }), { ptr: 8 }), 'handle into WebAssembly at units.0.'],
    [Symbol(), 'holds a symbol with no description at units.0.'],
    [{ x: 1, get id() { return count++; } }, 'has a getter that answers differently each time at units.0.id.'],
    [{ get id() { throw new Error('gone'); } }, 'has a getter that throws (Error: gone) at units.0.id.'],
    [{ proxy }, 'throws when it is read'],
  ])('is refused with its path (%#), unless that is ignored', (value, message) => {
    const read = (ignore) => () => digestState({ units: [value] }, { exact: false, ignore });
    expect(read()).toThrow(InputError);
    expect(read()).toThrow(message);
    expect(read(['units.*'])).not.toThrow();
  });
});

describe('ignore', () => {
  const state = (n) => ({
    table: new Map([['a.b', { glow: n, suit: 1 }]]),
    sparks: Array(n).fill(n),
    seen: new Set([{ at: n, id: 1 }]),
    heat: Uint8Array.of(1, n),
    view: {
      get frame() {
        throw new Error('not to be read');
      },
    },
  });
  const ignore = ['table.a.b.glow', 'sparks.*', 'seen.*.at', 'heat.1', 'view.frame'];

  it('leaves out what its patterns cover, and says which matched', () => {
    const { paths, reader } = compareStates(state(1), state(2), { ignore: [...ignore, 'tabel'] });
    expect(paths).toEqual([]);
    expect([...reader.matched].sort()).toEqual(ignore.toSorted());
  });

  it.each(ignore.slice(0, -1))('leaves in what only %s would cover', (pattern) => {
    const others = ignore.filter((other) => other !== pattern);
    expect(compareStates(state(1), state(2), { ignore: others }).paths).not.toEqual([]);
  });
});

it('copies without sharing anything, and keeps a field named __proto__ as a field', () => {
  const make = () => ({
    byId: new Map([['a', [1]]]),
    bytes: Uint8Array.of(1),
    odd: JSON.parse('{ "__proto__": { "hp": 1 } }'),
  });
  const live = make();
  const copy = new StateReader({ exact: false }).copy(live);
  live.byId.get('a').push(2);
  live.bytes[0]++;
  expect(copy).toEqual(make());
  expect(Object.keys(copy.odd)).toEqual(['__proto__']);
});

it('lists children without calling a getter', () => {
  const seen = [];
  for (const object of [{ a: 1 }, [2], new Map([['c', 3]]), new Sealed().with(4), new WeakMap()]) {
    forEachChild(object, (...child) => seen.push(child));
  }
  expect(seen).toEqual([
    ['a', 1],
    [0, 2],
    ['c', 3],
    ['hp', null],
  ]);
});

it('reads halves as floats, which every engine has', () => {
  // This Node may have no Float16Array, so the tag stands in for one.
  const halves = (n) =>
    Object.defineProperty(Uint16Array.of(1, n), Symbol.toStringTag, { value: 'Float16Array' });
  vi.stubGlobal('Float16Array', Uint16Array);
  expect(new StateReader({ exact: false }).copy([halves(2)])).toEqual([Float32Array.of(1, 2)]);
  vi.unstubAllGlobals();
});

it('calls the getter of an object that many share as often as if one held it', () => {
  let calls = 0;
  const team = {
    get strength() {
      return calls++ * 0;
    },
  };
  const callsWith = (length) => {
    calls = 0;
    digestState(
      Array.from({ length }, (_, hp) => ({ hp, team })),
      { exact: false },
    );
    return calls;
  };
  expect(callsWith(500)).toBe(callsWith(1));
  expect(calls).toBeGreaterThan(0);
});

it('lists a large table only a few times in a reading, however many share it', () => {
  const table = Object.fromEntries(Array.from({ length: 1000 }, (_, id) => [`u${id}`, id]));
  const listings = vi.spyOn(Object, 'getOwnPropertyNames');
  digestState(
    Array.from({ length: 1000 }, (_, id) => ({ id, table })),
    { exact: false },
  );
  const count = listings.mock.calls.filter(([object]) => object === table).length;
  listings.mockRestore();
  expect(count).toBeGreaterThan(0);
  expect(count).toBeLessThan(10);
});
