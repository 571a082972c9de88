import { builtInName, isTypedArray } from '../../state/built-ins.js';
import { showValue } from '../../state/show-value.js';
import type { Sides } from './reel.js';

/** Stands for the value on a side that lacks the key. */
export const ABSENT = Symbol('absent');

export interface Entry {
  key: string;
  values: Sides<unknown>;
}

/** A Set has no keys to line its members up by, so it is shown whole. */
export function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !(value instanceof Set);
}

export function sizeOf(container: object): number {
  if (container instanceof Map) return container.size;
  if (Array.isArray(container) || isTypedArray(container)) return container.length;
  return Object.keys(container).length;
}

/** Whether the two can be opened together: containers of one sort, or one on its own. */
export function canOpen(values: Sides<unknown>): boolean {
  const present = values.filter((value) => value !== ABSENT);
  return present.every(isContainer) && new Set(present.map(builtInName)).size === 1;
}

function keyedEntries(container: unknown): [id: string, key: string, value: unknown][] {
  if (!(container instanceof Map)) {
    return Object.entries(container as object).map(([key, value]) => [key, key, value]);
  }
  // 1 and '1' are two keys, and so are two objects that look alike.
  const seen = new Map<string, number>();
  return [...container].map(([key, value]) => {
    const text = typeof key === 'object' && key !== null ? showValue(key).text : String(key);
    const id = `${typeof key} ${text}`;
    seen.set(id, (seen.get(id) ?? 0) + 1);
    return [`${seen.get(id)} ${id}`, text, value];
  });
}

/** The keys of either side, with both values. */
export function entriesOf(containers: Sides<unknown>): Entry[] {
  const entries = new Map<string, Entry>();
  for (const [side, container] of containers.entries()) {
    for (const [id, key, value] of container === ABSENT ? [] : keyedEntries(container)) {
      const entry = entries.get(id) ?? { key, values: [ABSENT, ABSENT] };
      entry.values[side] = value;
      entries.set(id, entry);
    }
  }
  return [...entries.values()];
}
