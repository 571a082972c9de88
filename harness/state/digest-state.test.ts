import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { diffState } from './diff-state.js';
import { digestState, StateReader } from './state-reader.js';
import { MANY } from './testing/many.js';

const copyState = (state) => new StateReader({ exact: false }).copy(state);
const digestOf = (state, exact = false) => digestState(state, { exact }).digest;
const diffOf = (first, second, exact = false) =>
  diffState(copyState(first), copyState(second), { exact });
const floats = (...bits) => new Float32Array(Uint32Array.from(bits).buffer);
const doubles = (...bits) => new Float64Array(BigUint64Array.from(bits).buffer);

// Few leaves and keys, so that independent states are often equal or nearly so.
const number = fc.constantFrom(0, -0, 1, 2, 5e-324, 1e-40, Number.NaN);
const leaf = fc.oneof(
  number,
  fc.constantFrom('', '0', 'a', 0n, 1n, true, false, null, undefined),
  fc
    .tuple(
      fc.constantFrom(Float32Array, Float64Array, Uint8Array, Int16Array, Int32Array),
      fc.array(number, { maxLength: 5 }),
    )
    .map(([Kind, values]) => Kind.from(values)),
);
const { state } = fc.letrec((tie) => {
  const few = (item) => fc.array(item, { maxLength: 3 });
  const child = tie('state');
  return {
    state: fc.oneof(
      { maxDepth: 3 },
      leaf,
      few(child),
      few(child).map((members) => new Set(members)),
      few(fc.tuple(child, child)).map((entries) => new Map(entries)),
      few(fc.tuple(fc.constantFrom('a', 'b', '0', 'length', '__proto__'), child)).map(
        Object.fromEntries,
      ),
    ),
  };
});

/** A copy with every object, Map and Set in reverse order, and `change` applied to each leaf. */
function rebuild(value, change = (same) => same) {
  const again = (item) => rebuild(item, change);
  if (Array.isArray(value)) return value.map(again);
  if (value instanceof Set) return new Set([...value].map(again).reverse());
  if (value instanceof Map) return new Map([...value].map(again).reverse());
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value))
    return change(value);
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, item]) => [key, again(item)])
      .reverse(),
  );
}

function leavesOf(value) {
  const leaves = [];
  rebuild(value, (found) => leaves.push(found));
  return leaves;
}

const check = (property) => fc.assert(property, { seed: 1, numRuns: 1000 });

describe.each([false, true])('with exact %s', (exact) => {
  function expectAgreement(first, second) {
    const isEqual = diffOf(first, second, exact).length === 0;
    expect(digestOf(first, exact) === digestOf(second, exact)).toBe(isEqual);
    return isEqual;
  }

  it('is blind to the order of objects, Maps and Sets', () => {
    check(fc.property(state, (value) => expectAgreement(value, rebuild(value))));
  });

  it('digests a copy as it does the original', () => {
    check(
      fc.property(state, (value) => digestOf(copyState(value), exact) === digestOf(value, exact)),
    );
  });

  it('agrees with the diff on any two states', () => {
    check(fc.property(state, state, (first, second) => void expectAgreement(first, second)));
  });

  it('agrees with the diff when one leaf is replaced', () => {
    const outcomes = new Set();
    check(
      fc.property(state, fc.nat(), state, (value, pick, other) => {
        let left = pick % leavesOf(value).length;
        outcomes.add(
          expectAgreement(
            value,
            rebuild(value, (old) => (left-- === 0 ? other : old)),
          ),
        );
      }),
    );
    expect(outcomes.size).toBe(2);
  });

  it('agrees with the diff when leaves change places', () => {
    check(
      fc.property(state, (value) => {
        const leaves = leavesOf(value);
        expectAgreement(
          value,
          rebuild(value, () => leaves.pop()),
        );
      }),
    );
  });

  it.each([
    ['order in an array', [1, 2], [2, 1]],
    ['values between keys', { a: 1, b: 2 }, { a: 2, b: 1 }],
    [
      'values between entities',
      [
        { x: 1, y: 2 },
        { x: 3, y: 4 },
      ],
      [
        { x: 1, y: 4 },
        { x: 3, y: 2 },
      ],
    ],
    [
      'a transposed grid',
      [
        [0, 1],
        [0, 0],
      ],
      [
        [0, 0],
        [1, 0],
      ],
    ],
    ['nesting in a member', new Set([[[1], 2]]), new Set([[[1, 2]]])],
    ['keys between levels', { a: { b: 1 } }, { b: { a: 1 } }],
    [
      'values between keys of equal content',
      new Map([
        [{}, [1, 2]],
        [{}, [2, 1]],
      ]),
      new Map([
        [{}, [1, 1]],
        [{}, [2, 2]],
      ]),
    ],
    ['an undefined item from none', [undefined], []],
    ['an undefined entry from none', new Map([['a', undefined]]), new Map()],
    ['a number from its text', 1, '1'],
    ['a number from a bigint', 1, 1n],
    ['an object from an array', {}, []],
    ['a Map from an object', new Map([['a', 1]]), { a: 1 }],
    ['kinds of typed array', Uint8Array.of(1), Int8Array.of(1)],
    ['a trailing zero', Uint8Array.of(1), Uint8Array.of(1, 0)],
    [
      'the last byte of an unaligned view',
      Uint8Array.of(0, 1, 1, 1, 1, 1).subarray(1),
      Uint8Array.of(1, 1, 1, 1, 2),
    ],
    ['the last bit of a double', 1, 1 + Number.EPSILON],
    ['the smallest normal double from 0', 2 ** -1022, 0],
    ['the smallest normal float from 0', floats(0x00800000), floats(0)],
    ["a float's subnormal, held in a double, from 0", 1e-40, 0],
    ['infinity from NaN', floats(0x7f800000), floats(0x7f800001)],
    ['dates', new Date(1), new Date(2)],
    ['buffers', Uint8Array.of(1).buffer, Uint8Array.of(2).buffer],
  ])('tells apart %s', (_, first, second) => {
    expect(expectAgreement(first, second)).toBe(false);
  });

  it.each([
    ['an undefined field and none', { a: undefined }, {}],
    ['objects with and without a prototype', {}, Object.create(null)],
    ['a Buffer and its bytes', Buffer.from('abcde'), new TextEncoder().encode('abcde')],
    ['a hole and undefined', new Array(1), [undefined]],
  ])('takes %s as equal', (_, first, second) => {
    expect(expectAgreement(first, second)).toBe(true);
  });

  it.each([
    ['−0', -0, 0],
    ['a subnormal double', -(2 ** -1023), 0],
    ['−0 and subnormals in floats', floats(0x80000000, 0x007fffff), floats(0, 0)],
    ['−0 and subnormals in doubles', doubles(1n << 63n, 1n), doubles(0n, 0n)],
    ['float NaNs', floats(0x7fc00000), floats(0xffc00001)],
    ['double NaNs', doubles(0x7ff8n << 48n), doubles((0xfff8n << 48n) + 1n)],
    ['a subnormal in a Set', new Set([5e-324]), new Set([0])],
  ])(`${exact ? 'does not fold' : 'folds'} %s`, (_, first, second) => {
    expect(expectAgreement(first, second)).toBe(!exact);
  });
});

const BITS = [...Array(19).keys()];

// At 32 bits, 200,000 states would give about five collisions.
it.each([
  ['two counters', (index) => ({ x: index % 600, y: Math.floor(index / 600) })],
  ['fractions', (index) => [index / 7]],
  ['signs', (index) => BITS.map((bit) => ((index >> bit) & 1 ? 1 : -1))],
  ['a Set', (index) => new Set([index % 600, 600 + Math.floor(index / 600)])],
  ['keys', (index) => new Map([[`unit#${index}`, 1]])],
  [
    'places',
    (index) => new Map([[1 + (index % 600), new Map([[1 + Math.floor(index / 600), 1]])]]),
  ],
  ['words', (index) => Int32Array.of(index % 600, Math.floor(index / 600))],
])('gives distinct digests to 200,000 states that differ in %s', (_, stateAt) => {
  const reader = new StateReader({ exact: false });
  const digests = new Set();
  for (let index = 0; index < 200_000; index++) digests.add(reader.digest(stateAt(index)).digest);
  expect(digests.size).toBe(200_000);
});

it('says what the fold hid, by width', () => {
  const hidden = (value) => {
    const { hiddenFloats, hiddenDoubles } = digestState(value, { exact: false });
    return [hiddenFloats !== 0, hiddenDoubles !== 0];
  };
  expect(hidden([floats(0x80000000), -0, 1])).toEqual([false, false]);
  expect(hidden(floats(1))).toEqual([true, false]);
  expect(hidden(doubles(1n))).toEqual([false, true]);
  expect(hidden({ tilt: 5e-324 })).toEqual([false, true]);
});

it('says when there is nothing to compare', () => {
  const isEmpty = (value) => digestState(value, { exact: false }).empty;
  expect([undefined, null, {}, [], new Map()].filter(isEmpty)).toHaveLength(5);
  expect(
    [0, '', { hp: 0 }, [0], Uint8Array.of(0), Uint8Array.of(1).buffer].filter(isEmpty),
  ).toEqual([]);
});

it('digests an object as it did before its layout was compiled, whatever its fields hold', () => {
  let count = 0;
  const field = fc.oneof(state, fc.constantFrom(Math.abs, Symbol('idle')));
  const agrees = (x, y, isInstance) => {
    class Actor {
      act() {}
    }
    const make = (fields) => Object.assign(isInstance ? new Actor() : {}, fields);
    const object = make({ [`field${count++}`]: x, y: [make({ y })] });
    const read = () => {
      const { classes, ...rest } = digestState(
        [
          object,
          new Map([
            [1, object],
            [2, 0],
          ]),
        ],
        { exact: false },
      );
      return [rest, classes?.digest, classes?.places.toSorted()];
    };
    const cold = read();
    // Layouts are learned among many, and what an object holds is compiled before it is.
    digestOf(Array.from({ length: MANY }, () => make({ y })));
    digestOf(Array.from({ length: MANY }, () => make(object)));
    expect(read()).toEqual(cold);
  };
  fc.assert(fc.property(field, field, fc.boolean(), agrees), { seed: 1, numRuns: 60 });
});

it('digests a small tree in place as it does when each object is a node', () => {
  class Actor {
    act() {}
  }
  const actor = (held) => Object.assign(new Actor(), { held });
  const read = (value, ignore) => {
    const { classes, work, ...rest } = digestState(value, { exact: false, ignore });
    return [rest, classes.digest, classes.places.toSorted()];
  };
  const agrees = (x, y) => {
    const value = { team: new Set([actor(x), [actor(y)]]), lead: actor([actor(0)]) };
    // Each object that a pattern leads through is numbered.
    expect(read(value, [])).toEqual(read(value, [`${'*.'.repeat(12)}nothing`]));
  };
  fc.assert(fc.property(state, state, agrees), { seed: 1, numRuns: 300 });
});

it.each([Uint8Array, Float32Array, Float64Array])(
  'digests a large %o that changes as it does a new one',
  (Kind) => {
    const array = new Kind(5004).subarray(1);
    const reader = new StateReader({ exact: false });
    const copy = new Kind(array.length);
    const agrees = (at, value) => {
      const before = reader.digest(array).digest;
      copy.set(array);
      array[at] = value;
      const after = reader.digest(array);
      expect(after).toEqual(digestState(array.slice(), { exact: false }));
      expect(after.digest === before).toBe(diffOf(copy, array).length === 0);
    };
    const place = fc.constantFrom(0, 1, 511, 512, 1023, 1024, 4095, 4096, 5002);
    fc.assert(fc.property(place, number, agrees), { seed: 1, numRuns: 100 });
  },
);

it('counts every number of a long list', () => {
  const points = Array.from({ length: 700 }, (_, index) => (index % 3 ? { x: 1, y: 2 } : 3));
  const digests = points.map((point, index) =>
    digestOf(points.with(index, point === 3 ? 4 : { x: 1, y: 3 })),
  );
  expect(new Set([digestOf(points), ...digests]).size).toBe(points.length + 1);
});
