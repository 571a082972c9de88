import { isDeepStrictEqual } from 'node:util';
import * as fc from 'fast-check';
import { simplestOf } from '../../contract/dice.js';
import { mapLeaves } from '../../contract/map-leaves.js';
import { asStored } from '../../contract/tagged-json.js';
import { diffState } from '../../state/diff-state.js';
import { removeChunks } from './remove-parts.js';

type Fields = Record<string, unknown>;
type Attempt = (value: unknown) => Promise<boolean>;

/** An arbitrary may offer shrinks without end. */
const CANDIDATES_MAX = 20_000;
/** Enough to find the exact edge in a range of whole numbers. */
const ATTEMPTS_PER_INTEGER = 24;
/** Bisecting a float takes up to 64 steps, and ends in a number that reads no better. */
const ATTEMPTS_PER_FLOAT = 3;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** A value's shrinks follow from one another, so they are tried singly. */
const singly =
  <Item>(attempt: (items: Item[]) => Promise<boolean>) =>
  async (lists: Iterable<Item[]>) => {
    for (const [place, items] of [...lists].entries()) if (await attempt(items)) return place;
    return -1;
  };

/** Most fields have no part in a failure, so they are reset in groups and not one by one. */
async function resetFields(current: () => unknown, simplest: unknown, attempt: Attempt) {
  if (!isFields(current()) || !isFields(simplest)) return void (await attempt(simplest));
  const unsettled = () =>
    Object.entries(current() as Fields)
      .filter(([key, value]) => !(key in simplest && isDeepStrictEqual(value, simplest[key])))
      .map(([key]) => key);
  await removeChunks(
    unsettled,
    singly((kept: string[]) => {
      const entries = Object.entries(current() as Fields).flatMap(([key, value]) => {
        if (kept.includes(key)) return [[key, value]];
        return key in simplest ? [[key, simplest[key]]] : [];
      });
      return attempt(Object.fromEntries(entries));
    }),
  );
}

/** fast-check never drops the last item of an array that must have some. */
async function removeItems(current: () => unknown, attempt: Attempt): Promise<void> {
  const value = current();
  if (Array.isArray(value)) return removeChunks(current as () => unknown[], singly(attempt));
  for (const key of isFields(value) ? Object.keys(value) : []) {
    const fields = current as () => Fields;
    const { [key]: _, ...others } = fields();
    if (await attempt(others)) continue;
    await removeItems(
      () => fields()[key],
      (field) => attempt({ ...fields(), [key]: field }),
    );
  }
}

/** Follows fast-check's own shrinks, with a budget for each place in the value. */
async function followShrinks(arbitrary: fc.Arbitrary<unknown>, value: unknown, attempt: Attempt) {
  const attempts = new Map<string, number>();
  let current: unknown = value;
  let shrinks = arbitrary.shrink(value, undefined);
  for (let count = 0; count < CANDIDATES_MAX; count++) {
    const { done, value: next } = shrinks.next();
    if (done) return;
    const candidate = asStored(next.value);
    const [change] = diffState(current, candidate, { exact: true, countMax: 1 });
    if (change === undefined) continue;
    const made = attempts.get(change.path) ?? 0;
    const isFloat = change.values.some(({ bits }) => bits !== undefined);
    if (made >= (isFloat ? ATTEMPTS_PER_FLOAT : ATTEMPTS_PER_INTEGER)) continue;
    attempts.set(change.path, made + 1);
    if (!(await attempt(candidate))) continue;
    current = candidate;
    shrinks = arbitrary.shrink(next.value, next.context);
  }
}

function rounded(value: unknown, round: (number: number) => number): unknown {
  return mapLeaves(value, (leaf) =>
    typeof leaf === 'number' && Number.isFinite(leaf) && !Number.isInteger(leaf)
      ? round(leaf)
      : leaf,
  );
}

/** Simplifies a value within its arbitrary. One that the arbitrary does not recognise stays. */
export async function shrinkValue(
  arbitrary: fc.Arbitrary<unknown>,
  start: unknown,
  attempt: Attempt,
): Promise<void> {
  if (!arbitrary.canShrinkWithoutContext(start)) return;
  let value = start;
  const keep: Attempt = async (candidate) => {
    const isKept = await attempt(candidate);
    if (isKept) value = candidate;
    return isKept;
  };
  const keepIfValid: Attempt = async (candidate) =>
    arbitrary.canShrinkWithoutContext(candidate) && keep(candidate);

  await resetFields(
    () => value,
    simplestOf(arbitrary, new fc.Value(value, undefined)),
    keepIfValid,
  );
  await removeItems(() => value, keepIfValid);
  await keepIfValid(rounded(value, Math.round));
  await followShrinks(arbitrary, value, keep);
  await keepIfValid(rounded(value, (number) => Number(number.toPrecision(2))));
}
