import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createFloatUnit } from '../../../harness/differences/fp/create-float-unit.js';
import { Maths } from './maths.js';
import { compose, inverse, rotate, yawQuaternion } from './transforms.js';
import { cosine, directionOf, sine, yawOf } from './trigonometry.js';
import { FORWARD, ONE, ZERO } from './vectors.js';

const maths = new Maths(createFloatUnit({}));
const angle = fc.integer({ min: -20_000, max: 20_000 }).map((milli) => milli / 1000);
const check = (predicate) => fc.assert(fc.property(angle, predicate), { seed: 1 });

test("sine and cosine are within a millionth of the platform's", () =>
  check((radians) => {
    expect(sine(maths, radians)).toBeCloseTo(Math.sin(radians), 6);
    expect(cosine(maths, radians)).toBeCloseTo(Math.cos(radians), 6);
  }));

test('yawOf undoes directionOf', () =>
  check((radians) => {
    const wanted = Math.atan2(Math.sin(radians), Math.cos(radians));
    expect(yawOf(maths, directionOf(maths, radians))).toBeCloseTo(wanted, 4);
  }));

test.each([0, -0, 5e-324, -5e-324])('a heading does not depend on the sign of %s', (tiny) => {
  expect(yawOf(maths, { x: -1, y: tiny, z: 0 })).toBe(Math.PI);
  expect(yawOf(maths, { x: tiny, y: tiny, z: 0 })).toBe(0);
});

test('a tiny vector has no length and no direction', () => {
  const tiny = { x: 1e-160, y: -0, z: 1e-20 };
  expect(maths.length(tiny)).toBe(0);
  expect(maths.normalize(tiny)).toBe(ZERO);
});

test('a yaw quaternion turns a vector by its angle, and its inverse turns it back', () =>
  check((radians) => {
    const rotation = yawQuaternion(maths, radians);
    const turned = rotate(maths, rotation, FORWARD);
    expect(maths.distance(turned, directionOf(maths, radians))).toBeLessThan(1e-6);
    expect(maths.distance(rotate(maths, inverse(rotation), turned), FORWARD)).toBeLessThan(1e-6);
  }));

test("a child's transform is scaled, turned and moved by its parent's", () => {
  const rotation = yawQuaternion(maths, Math.PI / 2);
  const parent = { rotation, location: { x: 5, y: 0, z: 0 }, scale: maths.scale(ONE, 2) };
  const child = compose(maths, parent, { rotation, location: FORWARD, scale: ONE });
  expect(maths.distance(child.location, { x: 5, y: 2, z: 0 })).toBeLessThan(1e-6);
  expect(rotate(maths, child.rotation, FORWARD).x).toBeCloseTo(-1, 5);
});
