import { type FieldType, flawOfMembers } from './field-type.js';
import { double } from './scalar-types.js';
import { varyReal } from './vary-number.js';

export interface Vector {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export interface Quaternion extends Vector {
  readonly w: number;
}

export interface Transform {
  readonly rotation: Quaternion;
  readonly location: Vector;
  readonly scale: Vector;
}

function doubles<Value>(
  name: string,
  count: number,
  initial: Value,
  access: Pick<FieldType<Value>, 'read' | 'write' | 'vary'> & Partial<FieldType<Value>>,
): FieldType<Value> {
  return {
    name,
    words: count * 2,
    leaves: Array.from({ length: count }, (_, index) => ({ word: index * 2, width: 'f64' })),
    hashable: true,
    initial,
    role: 'saved',
    describe: (memory, word) => memory.f64.slice(word >> 1, (word >> 1) + count),
    ...access,
  };
}

function flawAlong(...axes: string[]): FieldType['flawOf'] {
  const members = axes.map((axis) => [axis, double] as const);
  return (value) => flawOfMembers(value, members);
}

const ORIGIN: Vector = { x: 0, y: 0, z: 0 };
const UNTURNED: Quaternion = { x: 0, y: 0, z: 0, w: 1 };
const IDENTITY: Transform = { rotation: UNTURNED, location: ORIGIN, scale: { x: 1, y: 1, z: 1 } };

function varyVector({ x, y, z }: Vector, variation: number): Vector {
  return { x: varyReal(x, variation), y: -varyReal(-y, variation + 2), z: varyReal(z, variation) };
}

/** Three doubles. A rotator is one too: roll, pitch and yaw about x, y and z. */
export const vector = doubles('vector', 3, ORIGIN, {
  flawOf: flawAlong('x', 'y', 'z'),
  read({ f64 }, word) {
    const at = word >> 1;
    return { x: f64[at], y: f64[at + 1], z: f64[at + 2] };
  },
  write({ f64 }, word, value) {
    const at = word >> 1;
    f64[at] = value.x;
    f64[at + 1] = value.y;
    f64[at + 2] = value.z;
  },
  vary: varyVector,
});

/** Two doubles, read as a vector on the ground plane. */
export const vector2 = doubles('2D vector', 2, ORIGIN, {
  flawOf: flawAlong('x', 'y'),
  read: ({ f64 }, word) => ({ x: f64[word >> 1], y: f64[(word >> 1) + 1], z: 0 }),
  write({ f64 }, word, value) {
    f64[word >> 1] = value.x;
    f64[(word >> 1) + 1] = value.y;
  },
  vary: varyVector,
});

export const quaternion = doubles('quaternion', 4, UNTURNED, {
  flawOf: flawAlong('x', 'y', 'z', 'w'),
  read({ f64 }, word) {
    const at = word >> 1;
    return { x: f64[at], y: f64[at + 1], z: f64[at + 2], w: f64[at + 3] };
  },
  write({ f64 }, word, value) {
    const at = word >> 1;
    f64[at] = value.x;
    f64[at + 1] = value.y;
    f64[at + 2] = value.z;
    f64[at + 3] = value.w;
  },
  vary: (value, variation) => ({
    ...varyVector(value, variation),
    w: varyReal(value.w, variation),
  }),
});

const TRANSFORM_MEMBERS = Object.entries({ rotation: quaternion, location: vector, scale: vector });

export const transform = doubles('transform', 10, IDENTITY, {
  flawOf: (value) => flawOfMembers(value, TRANSFORM_MEMBERS),
  read: (memory, word) => ({
    rotation: quaternion.read(memory, word),
    location: vector.read(memory, word + 8),
    scale: vector.read(memory, word + 14),
  }),
  write(memory, word, value) {
    quaternion.write(memory, word, value.rotation);
    vector.write(memory, word + 8, value.location);
    vector.write(memory, word + 14, value.scale);
  },
  describe: (memory, word) => ({
    rotation: quaternion.describe(memory, word),
    location: vector.describe(memory, word + 8),
    scale: vector.describe(memory, word + 14),
  }),
  vary: ({ rotation, location, scale }, variation) => ({
    rotation: quaternion.vary(rotation, variation),
    location: varyVector(location, variation),
    scale: varyVector(scale, variation),
  }),
});
