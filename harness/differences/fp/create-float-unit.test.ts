import { readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { createFloatUnit } from './create-float-unit.js';
import { FLOAT_NORMAL_MIN, stepDouble, stepFloat } from './float-bits.js';
import { floatModeOf } from './float-mode.js';
import { checkVectors, MODE_COUNT } from './testing/check-vectors.js';

const unitWith = (...differences) => createFloatUnit(floatModeOf(differences));
const SUBNORMAL = FLOAT_NORMAL_MIN / 2;

describe('against vectors recorded from a processor', () => {
  const file = new URL('fixtures/processor-vectors.br', import.meta.url);
  const vectors = brotliDecompressSync(readFileSync(file));

  test('every mode matches', () => {
    for (let mode = 0; mode < MODE_COUNT; mode++) {
      const { checked, mismatches } = checkVectors(vectors, mode);
      expect(mismatches).toEqual([]);
      expect(checked).toBeGreaterThan(20_000);
    }
  });

  test('a unit with any one flag wrong does not', () => {
    for (let mode = 0; mode < MODE_COUNT; mode++) {
      for (let flag = 1; flag < MODE_COUNT; flag *= 2) {
        expect(checkVectors(vectors, mode, mode ^ flag).mismatches).not.toEqual([]);
      }
    }
  });
});

test('a mode has every switch, and ignores differences that are not its own', () => {
  expect(createFloatUnit({ nanBits: true }).mode).toEqual(floatModeOf(['nan-bits', 'clock']));
  expect(Object.values(createFloatUnit({}).mode)).toEqual(new Array(7).fill(false));
});

test('extended precision keeps an intermediate until it is stored', () => {
  const stored = new Float32Array(2);
  for (const [index, { f32 }] of [unitWith(), unitWith('extended-precision')].entries()) {
    f32.store(stored, index, f32.sub(f32.add(2 ** 24, 1), 2 ** 24));
  }
  expect([...stored]).toEqual([0, 1]);
});

test('a store rounds and flushes as the mode says', () => {
  const stored = new Float32Array(3);
  unitWith().f32.store(stored, 0, 0.1);
  unitWith('rounding').f32.store(stored, 1, 0.1);
  unitWith('ftz').f32.store(stored, 2, -SUBNORMAL);
  expect([...stored]).toEqual([Math.fround(0.1), stepFloat(Math.fround(0.1), -1), -0]);
});

test.each([
  [[], 0x7fc0_0000, 0x7ff8_0000_0000_0000n, false],
  [['nan-bits'], 0xffc0_0001, 0xfff8_0000_0000_0001n, true],
])('NaN under %j has fixed bits', (differences, floatBits, doubleBits, sign) => {
  const { f32, f64 } = unitWith(...differences);
  const buffer = new ArrayBuffer(24);
  f32.store(new Float32Array(buffer, 4, 2), 1, f32.div(0, 0));
  f64.store(new Float64Array(buffer, 16), 0, f64.sqrt(-1));
  expect([...new Uint32Array(buffer, 0, 4)]).toEqual([0, 0, floatBits, 0]);
  expect(new BigUint64Array(buffer)[2]).toBe(doubleBits);
  expect([Number.NaN, -0, 0, -2].map((a) => f32.signBit(a))).toEqual([sign, true, false, true]);
});

describe.each([
  ['f32', stepFloat],
  ['f64', stepDouble],
])('the other maths library on %s', (width, step) => {
  const plain = unitWith()[width];
  const other = unitWith('libm')[width];

  test.each(['sin', 'cos', 'atan2', 'exp', 'pow'])('moves the last bit of %s', (name) => {
    const moves = new Set();
    for (let index = 1; index <= 300; index++) {
      const [a, b] = [plain.round(index / 37), plain.round(1.3)];
      const usual = plain[name](a, b);
      const result = other[name](a, b);
      expect(usual).toBe(plain.round(Math[name](a, b)));
      expect(unitWith('libm')[width][name](a, b)).toBe(result);
      moves.add([-1, 0, 1].find((places) => step(usual, places) === result));
    }
    expect(moves).toEqual(new Set([-1, 0, 1]));
  });

  test('leaves exact cases exact', () => {
    expect([other.sin(-0), other.cos(0), other.exp(0), other.exp(-1e9)]).toEqual([-0, 1, 1, 0]);
    expect([other.exp(1e9), other.pow(-1, 0.5)]).toEqual([Number.POSITIVE_INFINITY, Number.NaN]);
    for (let n = 1; n <= 200; n++) {
      const tiny = plain.round(n * 1e-20);
      expect(other.sin(tiny)).toBe(tiny);
      expect(other.pow(n / 4, 3)).toBe((n * n * n) / 64);
      expect(other.pow(n * n, 1.5)).toBe(n * n * n);
      expect(other.pow(0.5, n - 100)).toBe(2 ** (100 - n));
      expect(other.atan2(0, -n)).toBe(plain.round(Math.PI));
      expect(other.atan2(n, 0)).toBe(plain.round(Math.PI / 2));
      expect(other.sin(-n)).toBe(-other.sin(n));
    }
  });
});

test('a later change to Math does not reach the unit', () => {
  const expected = Math.sin(1);
  const spy = vi.spyOn(Math, 'sin').mockReturnValue(0);
  const actual = unitWith().f64.sin(1);
  spy.mockRestore();
  expect(actual).toBe(expected);
});

describe('takeEffects', () => {
  const third = Math.fround(1 / 3);

  test.each([
    ['ftz', (f32) => f32.mul(FLOAT_NORMAL_MIN, 0.5)],
    ['daz', (f32) => f32.mul(SUBNORMAL, 4)],
    ['daz', (f32) => f32.less(0, SUBNORMAL)],
    ['daz', (f32) => f32.widen(SUBNORMAL)],
    ['nan-bits', (f32) => f32.store(new Float32Array(1), 0, Number.NaN)],
    ['fma', (f32) => f32.mulAdd(third, 3, -1)],
    ['extended-precision', (f32) => f32.div(1, 3)],
    ['rounding', (f32) => f32.div(1, 3)],
    ['libm', (f32) => [1, 2, 3, 4, 5, 6].map((a) => f32.sin(a))],
  ])('names %s once it has changed a result, and then forgets it', (difference, compute) => {
    const unit = unitWith(difference);
    compute(unit.f32);
    expect(unit.takeEffects()).toEqual([difference]);
    expect(unit.takeEffects()).toEqual([]);

    const plain = unitWith();
    compute(plain.f32);
    expect(plain.takeEffects()).toEqual([]);
  });

  test('leaves out modes that were on and changed nothing', () => {
    const unit = unitWith('ftz', 'daz', 'nan-bits', 'fma', 'rounding', 'libm');
    expect(unit.f32.add(SUBNORMAL, 1)).toBe(1);
    expect(unit.f64.mulAdd(2, 3, unit.f64.cos(0))).toBe(7);
    expect(unit.takeEffects()).toEqual([]);
    unit.f64.mul(1e-160, 1e-160);
    expect(unit.takeEffects()).toEqual(['ftz']);
  });
});
