// Paths through state, which stay short in a list of any length.

/** A step of a path. Steps in a row through one field, as along `next`, are one place. */
export interface Place {
  parent: Place | undefined;
  key: string;
  /** An index, an id or a label, as opposed to the name of a field. */
  isId: boolean;
  repeats: number;
  depth: number;
  /** For a place so deep that the middle of its path is left out: where that begins. */
  head: Place | undefined;
}

const HEAD_DEPTH = 24;
const TAIL_DEPTH = 8;
const REPEATS_SPELT_MAX = 3;

export function below(parent: Place | undefined, key: string, isId: boolean): Place {
  if (parent?.key === key && !isId && !parent.isId)
    return { ...parent, repeats: parent.repeats + 1 };
  const head = parent?.depth === HEAD_DEPTH ? parent : parent?.head;
  return { parent, key, isId, repeats: 1, depth: (parent?.depth ?? 0) + 1, head };
}

function segmentsOf(place: Place | undefined, spell: (step: Place) => string[]): string[] {
  const steps: string[][] = [];
  for (let step = place; step; step = step.parent) {
    if (steps.length === TAIL_DEPTH && step.head) {
      steps.push(['…']);
      step = step.head;
    }
    steps.push(spell(step));
  }
  return steps.reverse().flat();
}

/** For matching against patterns, which are never as long as what is left out here. */
export const keysOf = (place: Place | undefined): string[] =>
  segmentsOf(place, ({ key, repeats }) => Array(Math.min(repeats, HEAD_DEPTH)).fill(key));

export const pathOf = (place: Place | undefined): string =>
  segmentsOf(place, ({ key, repeats }) =>
    repeats > REPEATS_SPELT_MAX ? [`${key}×${repeats}`] : Array(repeats).fill(key),
  ).join('.');

/** The same for the same field of any entity, wherever in a list that is. */
export const patternOf = (place: Place | undefined): string =>
  segmentsOf(place, ({ key, isId, repeats }) =>
    Array(Math.min(repeats, 2)).fill(isId ? '*' : key),
  ).join('.');
