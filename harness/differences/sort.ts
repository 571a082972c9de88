import { type DifferenceDefinition, replaceMethod, type ShimContext } from './shim.js';

type Comparator = (a: unknown, b: unknown) => number;
type IsOutOfOrder = (compare: Comparator, earlier: unknown, later: unknown) => boolean;

// One question, if the comparator is consistent. V8 asks it backwards of arrays and forwards of
// typed arrays, so the shims do the opposite.
const askForwards: IsOutOfOrder = (compare, earlier, later) => +compare(earlier, later) > 0;
const askBackwards: IsOutOfOrder = (compare, earlier, later) => +compare(later, earlier) < 0;

/** A stable, bottom-up merge sort. */
function mergeSort(values: unknown[], compare: Comparator, isOutOfOrder: IsOutOfOrder): unknown[] {
  const { length } = values;
  let source = values;
  let target = values.slice();
  for (let width = 1; width < length; width *= 2) {
    for (let start = 0; start < length; start += 2 * width) {
      const middle = Math.min(start + width, length);
      const end = Math.min(middle + width, length);
      for (let left = start, right = middle, next = start; next < end; next++) {
        const takeRight =
          left === middle || (right < end && isOutOfOrder(compare, source[left], source[right]));
        target[next] = source[takeRight ? right++ : left++];
      }
    }
    [source, target] = [target, source];
  }
  return source;
}

/** As the language requires, `undefined` goes last without being compared, and holes after it. */
function sortInPlace(list: unknown[], compare: Comparator): unknown[] {
  const { length } = list;
  const values: unknown[] = [];
  let present = 0;
  for (let index = 0; index < length; index++) {
    if (!(index in list)) continue;
    present++;
    const value = list[index];
    if (value !== undefined) values.push(value);
  }
  const sorted = mergeSort(values, compare, ArrayBuffer.isView(list) ? askBackwards : askForwards);
  for (let index = 0; index < present; index++) list[index] = sorted[index];
  for (let index = present; index < length; index++) delete list[index];
  return list;
}

/** Replaces every sort that takes a comparator. The default order is the same everywhere. */
function installSort({ differs, isOn, note }: ShimContext): undefined {
  if (!differs) return;
  const typedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype);
  const replace = (owner: object, name: string, prepare: (list: unknown[]) => unknown[]) =>
    replaceMethod(owner, name, (real, self, [compare]) => {
      const list = self as unknown[];
      if (!isOn() || typeof compare !== 'function' || !(list?.length > 1))
        return real.call(self, compare);
      note(name);
      return sortInPlace(prepare(list), compare as Comparator);
    });

  replace(Array.prototype, 'sort', (list) => list);
  replace(Array.prototype, 'toSorted', (list) => Array.prototype.toSpliced.call(list, 0, 0));
  replace(typedArrayPrototype, 'sort', (list) => list);
  // Unlike `slice`, this copies a Buffer too, and gives the plain type as `toSorted` does.
  replace(typedArrayPrototype, 'toSorted', (list) => list.with(0, list[0]));
}

export const sort: DifferenceDefinition = {
  remedy: 'Make the comparator pure and consistent: negative, positive, or 0 for a tie.',
  nativeRemedy: 'Break every tie in the comparator, as by id, or use std::stable_sort.',
  install: installSort,
};
