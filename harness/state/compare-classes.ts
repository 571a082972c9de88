/** The classes of a state's objects. */
export interface Classes {
  digest: number;
  /** Pairs of a path's hash and the id of the class whose instance is there, in any order. */
  places: Int32Array;
}

/** A list stays the same object while it does not change, which it seldom does. */
let latest: [Int32Array, Int32Array] | undefined;

/** Whether no place has two different classes. One that only one side lists may hold a plain object. */
function placesAgree(first: Int32Array, second: Int32Array): boolean {
  if (latest?.[0] === first && latest[1] === second) return true;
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
  readonly classes?: Classes | undefined;
  /** Whether a plain object in it matches any class. */
  readonly mayBePlain?: boolean;
}

export interface OrderedState extends DigestedState {
  /** Of the order in its Maps and Sets, which counts only between two states that both have this. */
  readonly order?: number | undefined;
}

export function sameState(first: OrderedState, second: OrderedState): boolean {
  if (first.order !== undefined && second.order !== undefined && first.order !== second.order) {
    return false;
  }
  if (first.digest !== second.digest) return false;
  if (first.classes?.digest === second.classes?.digest) return true;
  if (!first.mayBePlain && !second.mayBePlain) return false;
  return (
    !first.classes || !second.classes || placesAgree(first.classes.places, second.classes.places)
  );
}

/** One number that changes with both data and classes. */
export const wholeDigest = ({ digest, classes }: DigestedState): number =>
  digest - (classes?.digest ?? 0);
