// Browsers and Bun show no hidden classes. State must read the same there.
import { describe, expect, it, vi } from 'vitest';
import { areAlike } from './hidden-class.js';
import { digestState } from './state-reader.js';
import { MANY } from './testing/many.js';

vi.mock('./hidden-class.js', async (original) => ({
  ...(await original()),
  useHiddenClasses() {},
}));

describe('the digest', () => import('./digest-state.test.js'));
describe('objects', () => import('./read-object.test.js'));
describe('classes', () => import('./classes.test.js'));
describe('graphs', () => import('./graphs.test.js'));

const digestOf = (state) => digestState(state, { exact: false }).digest;
class Point {
  x = 1;
  y = 2;
}

describe.each([
  ['a plain object', () => ({ x: 1, y: 2 })],
  ['an instance', () => new Point()],
])('%s among many of its layout', (_, make) => {
  const digestAmongMany = (odd) => digestOf([...Array.from({ length: MANY }, make), odd]);

  it.each([
    ['a symbol', (object) => Object.assign(object, { [Symbol.for('mark')]: 3 })],
    ['a hidden field', (object) => Object.defineProperty(object, 'z', { value: 3 })],
    ['a numbered key', (object) => Object.assign(object, { 7: 3 })],
  ])('shows %s', (_, change) => {
    expect(digestAmongMany(change(make()))).not.toBe(digestAmongMany(make()));
    expect(areAlike({}, {})).toBe(false);
  });

  it('keeps a hidden getter uncalled', () => {
    const get = vi.fn(() => 2);
    digestAmongMany(Object.defineProperty(make(), 'y', { get, enumerable: false }));
    expect(get).not.toHaveBeenCalled();
  });
});
