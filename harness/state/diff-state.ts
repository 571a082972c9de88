import { builtInName, bytesOf, isObject, isTypedArray, type TypedArray } from './built-ins.js';
import { FIELD_NAME } from './contents.js';
import { openCopy } from './copies.js';
import { foldDouble, foldFloatBits } from './fold.js';
import { type Entry, MemberPairer } from './pair-members.js';
import { below, keysOf, type Place, pathOf, patternOf } from './place.js';
import { MISSING, type ShownValue, showElement, showTexts, showValue } from './show-value.js';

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
  /** Whether the order in a Map or Set counts. */
  order?: boolean;
  /** Stop after this many differences. Default: no limit. */
  countMax?: number;
  /** Leaves out a path and all below it. */
  ignore?: (keys: readonly string[]) => boolean;
  /** Hears of each difference as it is found, so that `ignore` can take it into account. */
  onDifference?: (keys: readonly string[]) => void;
}

type Pair = [place: Place | undefined, left: unknown, right: unknown];

const ABSENT = Symbol('absent');
const KEY_TEXT_LENGTH_MAX = 60;

const shown = (value: unknown) => (value === ABSENT ? MISSING : showValue(value));

/** Where two copies of state differ: in the order of the first, or for a graph by the shortest paths. */
export function diffState(
  first: unknown,
  second: unknown,
  options: DiffOptions,
): StateDifference[] {
  const { exact, countMax = Infinity, ignore } = options;
  const found: StateDifference[] = [];
  const copies = [openCopy(first), openCopy(second)];
  const isGraph = copies.some((copy) => copy.isGraph);
  const mayBePlain = copies.some((copy) => copy.mayBePlain);
  const pairer = new MemberPairer(
    exact,
    (object) => (copies[0].classes.get(object) ?? copies[1].classes.get(object))?.id,
  );
  const queue: Pair[] = [[undefined, copies[0].root, copies[1].root]];
  /** Leads from an object to one that it has been compared with. */
  const compared = new Map<object, object>();
  const isIgnored = (place: Place | undefined) => place !== undefined && ignore?.(keysOf(place));

  function report(place: Place | undefined, values: [ShownValue, ShownValue]): void {
    if (found.length >= countMax || isIgnored(place)) return;
    found.push({ path: pathOf(place), pattern: patternOf(place), values });
    options.onDifference?.(keysOf(place));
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
      if (!isIgnored(element)) report(element, [show(left, at), show(right, at)]);
      else if (isIgnored(place)) return;
    }
  }

  /** @param partners For each of the first collection's keys, its partner among those of the second. */
  function diffOrder(place: Place | undefined, lists: unknown[][], partners: unknown[]): void {
    if (!options.order || lists[0].length !== lists[1].length || partners.includes(ABSENT)) return;
    const at = partners.findIndex((partner, at) => !Object.is(partner, lists[1][at]));
    const show = (list: unknown[]) => ({ text: `${showValue(list[at]).text} at position ${at}` });
    if (at >= 0) report(below(place, '(order)', false), [show(lists[0]), show(lists[1])]);
  }

  function diffSets(place: Place | undefined, ...sets: Set<unknown>[]): void {
    const [left, right] = sets.map((set) => [...set].map((member) => [member]));
    const pairs = pairer.pair(left, right);
    const show = (side: number) => {
      const only = pairs.find((pair) => !pair[1 - side])?.[side];
      return { text: only ? `a Set with ${showValue(only[0]).text}` : 'a Set without it' };
    };
    if (!pairs.every(([a, b]) => a && b)) report(place, [show(0), show(1)]);
    for (const [a, b] of pairs) if (a && b) visit(below(place, '(member)', true), a[0], b[0]);
    const partners = pairs.map(([a, b]) => (a && b ? b[0] : ABSENT));
    diffOrder(place, [left.flat(), right.flat()], partners);
  }

  function diffMaps(
    place: Place | undefined,
    left: Map<unknown, unknown>,
    right: Map<unknown, unknown>,
  ): void {
    const isName = (key: unknown) =>
      typeof key === 'string' || (Number.isInteger(key) && key !== 0);
    const valueIn = (map: typeof left, key: unknown) => (map.has(key) ? map.get(key) : ABSENT);
    const unnamedIn = (map: typeof left) => [...map].filter(([key]) => !isName(key));
    // Numbers and texts find their partners by themselves, but 0 may have a subnormal twin.
    const diffUnnamed = ([a, b]: (Entry | undefined)[]) => {
      const [key] = a ?? b ?? [];
      const text = isObject(key) ? showValue(key).text.slice(0, KEY_TEXT_LENGTH_MAX) : String(key);
      if (a && b) visit(below(place, '(key)', false), a[0], b[0]);
      visit(below(place, text, true), a ? a[1] : ABSENT, b ? b[1] : ABSENT);
    };
    const pairs = pairer.pair(unnamedIn(left), unnamedIn(right));
    let next = 0;
    const partners = [];
    for (const [key, value] of left) {
      if (isName(key)) partners.push(right.has(key) ? key : ABSENT);
      else partners.push((pairs[next][1] ?? [ABSENT])[0]);
      if (isName(key)) visit(below(place, String(key), true), value, valueIn(right, key));
      else diffUnnamed(pairs[next++]);
    }
    for (const [key, value] of right) {
      if (isName(key) && !left.has(key)) visit(below(place, String(key), true), ABSENT, value);
    }
    pairs.slice(next).forEach(diffUnnamed);
    diffOrder(place, [[...left.keys()], [...right.keys()]], partners);
  }

  function diffFields(place: Place | undefined, left: object, right: object): void {
    // A field that is undefined is as good as missing, but an item makes its array longer.
    const field = (object: object, key: string) => {
      const value = Object.hasOwn(object, key) ? Reflect.get(object, key) : undefined;
      return value !== undefined || (Array.isArray(object) && Number(key) < object.length)
        ? value
        : ABSENT;
    };
    for (const key of new Set([...Object.keys(left), ...Object.keys(right)])) {
      const [a, b] = [field(left, key), field(right, key)];
      if (!Object.is(a, b)) visit(below(place, key, !FIELD_NAME.test(key)), a, b);
    }
  }

  function diffClasses(place: Place | undefined, left: object, right: object): void {
    const [a, b] = [copies[0].classes.get(left), copies[1].classes.get(right)];
    if (a?.id === b?.id || (mayBePlain && !(a && b))) return;
    const plain = { text: 'a plain object' };
    report(below(place, '(class)', false), [
      { text: (a ?? plain).text },
      { text: (b ?? plain).text },
    ]);
  }

  function leaderOf(object: object): object {
    let leader = object;
    for (let next = compared.get(leader); next; next = compared.get(leader)) leader = next;
    for (let step = object; step !== leader; ) {
      const next = compared.get(step) as object;
      compared.set(step, leader);
      step = next;
    }
    return leader;
  }

  /** Two objects that are linked by earlier comparisons can show nothing new, so a graph takes linear time. */
  function isNewPair(left: object, right: object): boolean {
    const [a, b] = [leaderOf(left), leaderOf(right)];
    if (a !== b) compared.set(a, b);
    return a !== b;
  }

  function visit(...pair: Pair): void {
    if (isGraph) queue.push(pair);
    else diff(...pair);
  }

  function diff(...[place, left, right]: Pair): void {
    if (found.length >= countMax) return;
    if (!isObject(left) || !isObject(right) || builtInName(left) !== builtInName(right)) {
      if (!sameLeaf(left, right)) report(place, showBoth(left, right));
      return;
    }
    if (isIgnored(place) || (isGraph && !isNewPair(left, right))) return;
    diffClasses(place, left, right);
    if (isTypedArray(left)) diffTypedArrays(place, left, right as TypedArray);
    else if (left instanceof Set) diffSets(place, left, right as Set<unknown>);
    else if (left instanceof Map) diffMaps(place, left, right as Map<unknown, unknown>);
    else diffFields(place, left, right);
  }

  for (const pair of queue) diff(...pair);
  return found;
}

/** Bits explain a difference between floats; between whole numbers they are noise. */
function showBoth(...values: [unknown, unknown]): [ShownValue, ShownValue] {
  if (typeof values[0] === 'string' && typeof values[1] === 'string')
    return showTexts(values[0], values[1]);
  const isFloat = (value: unknown) =>
    typeof value === 'number' && (!Number.isSafeInteger(value) || Object.is(value, -0));
  const show = (value: unknown) =>
    values.some(isFloat) ? shown(value) : { text: shown(value).text };
  return [show(values[0]), show(values[1])];
}
