import { sameState } from '../compare-classes.js';
import { diffState } from '../diff-state.js';
import { StateReader } from '../state-reader.js';

/** Compares two states as two peers do: by digest, and by copies that have crossed between processes. */
export function compareStates(
  first: unknown,
  second: unknown,
  { exact = false, ignore = [] as string[], mayBePlain = false, order = false } = {},
) {
  const reader = new StateReader({ exact, ignore });
  reader.mayBePlain = mayBePlain;
  const [a, b] = [first, second].map((state) => reader.digest(state));
  const [left, right] = [first, second].map((state) => structuredClone(reader.copy(state)));
  const differences = diffState(left, right, { exact, order, countMax: 100 });
  const areEqual = sameState(a, { ...b, mayBePlain, order: order ? b.order : undefined });
  if (areEqual !== (differences.length === 0)) {
    throw new Error(
      `The digests are ${areEqual ? '' : 'not '}equal, but the diff is ${JSON.stringify(differences)}.`,
    );
  }
  return { differences, paths: differences.map(({ path }) => path), reader };
}
