import { builtInName, bytesOf, isTypedArray, type TypedArray } from './built-ins.js';
import { digestState } from './digest-state.js';
import { foldDouble, foldFloatBits, mayHaveTwin } from './fold.js';
import { MISSING, type ShownValue, showElement, showValue } from './show-value.js';

export interface StateDifference {
  /** Keys and indexes joined with dots. */
  path: string;
  /** The path with `*` for each index, id and label: the same field of any entity. */
  pattern: string;
  values: [ShownValue, ShownValue];
}

interface DiffOptions {
  /** Compare bits, with no float fold. */
  exact: boolean;
  /** Stop after this many differences. Default: no limit. */
  countMax?: number;
  /** Leaves out a path and all below it. */
  ignore?: (keys: readonly string[]) => boolean;
  /** Hears of each difference as it is found, so that `ignore` can take it into account. */
  onDifference?: (keys: readonly string[]) => void;
}

interface Place {
  keys: string[];
  pattern: string;
}

const ABSENT = Symbol('absent');
const FIELD_NAME = /^[A-Za-z_$]([\w$]*[A-Za-z_$])?$/;

function below(place: Place | undefined, key: string, isId: boolean): Place {
  const segment = isId ? '*' : key;
  if (place === undefined) return { keys: [key], pattern: segment };
  return { keys: [...place.keys, key], pattern: `${place.pattern}.${segment}` };
}

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;
const shown = (value: unknown) => (value === ABSENT ? MISSING : showValue(value));

/** Where two copies of state differ, in the order of the first. */
export function diffState(
  first: unknown,
  second: unknown,
  options: DiffOptions,
): StateDifference[] {
  const { exact, countMax = Infinity, ignore } = options;
  const found: StateDifference[] = [];

  function report(place: Place | undefined, values: [ShownValue, ShownValue]): void {
    if (found.length >= countMax || (place && ignore?.(place.keys))) return;
    const { keys, pattern } = place ?? { keys: [], pattern: '' };
    found.push({ path: keys.join('.'), pattern, values });
    options.onDifference?.(keys);
  }

  function sameLeaf(left: unknown, right: unknown): boolean {
    if (exact || typeof left !== 'number' || typeof right !== 'number') {
      return Object.is(left, right);
    }
    return Object.is(foldDouble(left), foldDouble(right));
  }

  function elementComparer(left: TypedArray, right: TypedArray): (index: number) => boolean {
    if (!exact && left instanceof Float64Array) return (at) => sameLeaf(left[at], right[at]);
    const [leftBytes, rightBytes] = [left, right].map((array) => bytesOf(array).slice());
    if (!exact && left instanceof Float32Array) {
      const [leftBits, rightBits] = [leftBytes, rightBytes].map((b) => new Int32Array(b.buffer));
      return (at) => foldFloatBits(leftBits[at]) === foldFloatBits(rightBits[at]);
    }
    const size = left.BYTES_PER_ELEMENT;
    return (at) => {
      for (let byte = at * size; byte < (at + 1) * size; byte++) {
        if (leftBytes[byte] !== rightBytes[byte]) return false;
      }
      return true;
    };
  }

  function diffTypedArrays(place: Place | undefined, left: TypedArray, right: TypedArray): void {
    const same = elementComparer(left, right);
    const show = (array: TypedArray, at: number) =>
      at < array.length ? showElement(array, at) : MISSING;
    const length = Math.max(left.length, right.length);
    for (let at = 0; at < length && found.length < countMax; at++) {
      if (at < left.length && at < right.length && same(at)) continue;
      const element = below(place, String(at), true);
      if (!ignore?.(element.keys)) report(element, [show(left, at), show(right, at)]);
      else if (place && ignore(place.keys)) return;
    }
  }

  /** Keys members by content, and numbers those of equal content. */
  function byIdentity<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown) {
    const seen = new Map<number, number>();
    const keyed = new Map<string, Item>();
    for (const item of items) {
      const { digest } = digestState(keyOf(item), { exact });
      const earlier = seen.get(digest) ?? 0;
      seen.set(digest, earlier + 1);
      keyed.set(`${digest}/${earlier}`, item);
    }
    return keyed;
  }

  function diffSets(place: Place | undefined, left: Set<unknown>, right: Set<unknown>): void {
    const sides = [left, right].map((set) => byIdentity(set, (member) => member));
    const [onlyLeft, onlyRight] = sides.map((side, index) =>
      [...side].filter(([id]) => !sides[1 - index].has(id)).map(([, member]) => member),
    );
    const show = (only: unknown[]) => ({
      text: only.length ? `a Set with ${showValue(only[0]).text}` : 'a Set without it',
    });
    if (onlyLeft.length + onlyRight.length > 0) report(place, [show(onlyLeft), show(onlyRight)]);
  }

  function diffMaps(place: Place | undefined, ...maps: Map<unknown, unknown>[]): void {
    // Sorting by value pairs up the entries of distinct keys that have equal content.
    const sides = maps.map((map) => {
      const entries = [...map];
      if (entries.filter(([key]) => mayHaveTwin(key)).length > 1) {
        const order = new Map(
          entries.map((entry) => [entry, digestState(entry, { exact }).digest]),
        );
        entries.sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
      }
      return byIdentity(entries, ([key]) => key);
    });
    for (const [id, [key]] of new Map([...sides[0], ...sides[1]])) {
      const [left, right] = sides.map((side) => (side.get(id) ?? [key, ABSENT])[1]);
      diff(below(place, isObject(key) ? showValue(key).text : String(key), true), left, right);
    }
  }

  function diffFields(place: Place | undefined, left: object, right: object): void {
    const field = (object: object, key: string) =>
      Object.hasOwn(object, key) ? Reflect.get(object, key) : ABSENT;
    for (const key of new Set([...Object.keys(left), ...Object.keys(right)])) {
      diff(below(place, key, !FIELD_NAME.test(key)), field(left, key), field(right, key));
    }
  }

  function diff(place: Place | undefined, left: unknown, right: unknown): void {
    if (found.length >= countMax) return;
    if (!isObject(left) || !isObject(right) || builtInName(left) !== builtInName(right)) {
      if (!sameLeaf(left, right)) report(place, withTellingBits(left, right));
    } else if (place && ignore?.(place.keys)) {
      return;
    } else if (isTypedArray(left)) {
      diffTypedArrays(place, left, right as TypedArray);
    } else if (left instanceof Set) {
      diffSets(place, left, right as Set<unknown>);
    } else if (left instanceof Map) {
      diffMaps(place, left, right as Map<unknown, unknown>);
    } else {
      diffFields(place, left, right);
    }
  }

  diff(undefined, first, second);
  return found;
}

/** Bits explain a difference between floats; between whole numbers they are noise. */
function withTellingBits(...values: [unknown, unknown]): [ShownValue, ShownValue] {
  const isFloat = (value: unknown) =>
    typeof value === 'number' && (!Number.isSafeInteger(value) || Object.is(value, -0));
  const show = (value: unknown) =>
    values.some(isFloat) ? shown(value) : { text: shown(value).text };
  return [show(values[0]), show(values[1])];
}
