import type { HashPlan } from './hash-plan.js';
import { Kernels, OVERHANG_WORDS } from './kernels.js';

const kernels = new Kernels();

/** Room for this many words of entities, where the fold can reach them. It replaces earlier room. */
export function foldingRoom(wordCount: number, recordWordsMax: number): Int32Array {
  // The table of windows follows the entities, with at most five words for each of a record's.
  return kernels.reserve(wordCount + OVERHANG_WORDS + 5 * recordWordsMax);
}

/** Rewrites the floats and doubles of the entities that lie in the room from `start` to `end`. */
export type FloatFold = (start: number, end: number, plan: HashPlan) => void;

/** The canonical fold: −0 and subnormals become +0, and every NaN the same NaN. */
export const foldFloats: FloatFold = (start, end, plan) => {
  const floatsAt = end + OVERHANG_WORDS;
  const doublesAt = floatsAt + plan.doubleWindowsAt;
  const tableEnd = floatsAt + plan.windows.length;
  kernels.words.set(plan.windows, floatsAt);
  if (floatsAt < doublesAt) {
    kernels.run.foldFloats(start * 4, end * 4, plan.words * 4, floatsAt * 4, doublesAt * 4);
  }
  if (doublesAt < tableEnd) {
    kernels.run.foldDoubles(start * 4, end * 4, plan.words * 4, doublesAt * 4, tableEnd * 4);
  }
};
