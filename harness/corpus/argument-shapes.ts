// Arbitraries are opaque, so the keys and types that one gives are learnt from samples of it.

import type * as fc from 'fast-check';
import { Dice } from '../contract/dice.js';

/** What was seen at one place in the samples. */
interface Shape {
  types: Set<string>;
  objects: number;
  /** Key → how many of the objects had it, and what it held. */
  fields: Map<string, { count: number; shape: Shape }>;
  /** New keys kept coming, so the objects are dictionaries. */
  isOpen: boolean;
  items?: Shape;
}

const SAMPLES = 1000;
/** Fewer objects than this cannot show that a key is always there, or that there are no others. */
const OBJECTS_MIN = 30;

const shapes = new WeakMap<fc.Arbitrary<unknown>, Shape>();
const newShape = (): Shape => ({ types: new Set(), objects: 0, fields: new Map(), isOpen: false });

function typeOf(value: unknown): string {
  if (typeof value !== 'object' || value === null) return value === null ? 'null' : typeof value;
  return Object.prototype.toString.call(value).slice('[object '.length, -1).toLowerCase();
}

function learn(shape: Shape, value: unknown, isLate: boolean): void {
  const type = typeOf(value);
  shape.types.add(type);
  if (type === 'array') {
    shape.items ??= newShape();
    for (const item of value as unknown[]) learn(shape.items, item, isLate);
  }
  if (type !== 'object') return;
  shape.objects++;
  for (const [key, item] of Object.entries(value as object)) {
    const field = shape.fields.get(key) ?? { count: 0, shape: newShape() };
    shape.isOpen ||= isLate && field.count === 0;
    shape.fields.set(key, field);
    field.count++;
    learn(field.shape, item, isLate);
  }
}

function misfitAt(shape: Shape, value: unknown, path: string): string | undefined {
  const type = typeOf(value);
  if (shape.types.size === 0) return undefined;
  if (!shape.types.has(type)) return `${path} is ${type}, not ${[...shape.types].join(' or ')}`;
  const { items, fields, objects } = shape;
  if (type === 'array' && items) {
    return (value as unknown[])
      .map((item, at) => misfitAt(items, item, `${path}.${at}`))
      .find(Boolean);
  }
  if (type !== 'object' || shape.isOpen || objects < OBJECTS_MIN) return undefined;
  const given = new Map(Object.entries(value as object));
  for (const [key, item] of given) {
    const field = fields.get(key);
    if (!field)
      return `${path} has the key ${key}, where there are now ${[...fields.keys()].join(', ')}`;
    const misfit = misfitAt(field.shape, item, `${path}.${key}`);
    if (misfit) return misfit;
  }
  const isNeeded = ({ count, shape }: { count: number; shape: Shape }) =>
    count === objects && !shape.types.has('undefined');
  const lacking = [...fields].find(([key, field]) => isNeeded(field) && !given.has(key));
  return lacking && `${path} lacks the key ${lacking[0]}`;
}

/** How a stored value's keys or types differ from those that the arbitrary gives. Ranges may. */
export function misfitOfValue(arbitrary: fc.Arbitrary<unknown>, value: unknown, name: string) {
  if (arbitrary.canShrinkWithoutContext(value)) return undefined;
  let shape = shapes.get(arbitrary);
  if (shape === undefined) {
    shape = newShape();
    const dice = new Dice('shapes');
    for (let count = 0; count < SAMPLES; count++)
      learn(shape, dice.draw(arbitrary, name), 2 * count > SAMPLES);
    shapes.set(arbitrary, shape);
  }
  return misfitAt(shape, value, name);
}
