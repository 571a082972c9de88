import { childPath, mix } from './digest-sums.js';

/** Pairs of a place in state and the id of the class whose instance is there, in any order. */
export type ClassList = Int32Array;

function digestOfClasses(list: ArrayLike<number> = []): number {
  let sum = 0;
  for (let at = 0; at < list.length; at += 2)
    sum = (sum + mix(childPath(list[at], list[at + 1]))) | 0;
  return sum;
}

/** A list stays the same object while it does not change, which it seldom does. */
let latest: [ClassList, ClassList] | undefined;

/**
 * Whether two states with equal data have the same classes.
 *
 * @param mayBePlain Whether a plain object matches any class, as it does after a restore or repair.
 */
function classesAgree(
  first: ClassList | undefined,
  second: ClassList | undefined,
  mayBePlain: boolean,
): boolean {
  if (!first || !second) return mayBePlain || first === second;
  if (mayBePlain && latest?.[0] === first && latest[1] === second) return true;
  if (digestOfClasses(first) === digestOfClasses(second)) return true;
  if (!mayBePlain) return false;
  const ids = new Map<number, number[]>();
  for (let at = 0; at < first.length; at += 2) {
    if (!ids.get(first[at])?.push(first[at + 1])) ids.set(first[at], [first[at + 1]]);
  }
  const unmatched: number[] = [];
  for (let at = 0; at < second.length; at += 2) {
    const there = ids.get(second[at]) ?? [];
    const match = there.lastIndexOf(second[at + 1]);
    if (match < 0) unmatched.push(second[at]);
    else there.splice(match, 1);
  }
  // Only where each side has a class that the other lacks is neither of them a plain object.
  if (unmatched.some((place) => ids.get(place)?.length)) return false;
  latest = [first, second];
  return true;
}

/** A state as peers compare it. */
export interface DigestedState {
  readonly digest: number;
  readonly classes?: ClassList | undefined;
  /** Whether a plain object in it matches any class. */
  readonly mayBePlain?: boolean;
}

interface OrderedState extends DigestedState {
  /** Of the order in its Maps and Sets, which counts only between two states that both have this. */
  readonly order?: number | undefined;
}

export function sameState(first: OrderedState, second: OrderedState): boolean {
  if (first.order !== undefined && second.order !== undefined && first.order !== second.order) {
    return false;
  }
  const mayBePlain = Boolean(first.mayBePlain || second.mayBePlain);
  return first.digest === second.digest && classesAgree(first.classes, second.classes, mayBePlain);
}

/** One number that changes with both data and classes. */
export const wholeDigest = ({ digest, classes }: DigestedState): number =>
  digest - digestOfClasses(classes);
