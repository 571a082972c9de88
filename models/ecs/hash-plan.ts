import { HEADER } from './entity-record.js';
import type { Leaf, Width } from './field-type.js';
import type { Layout } from './layout.js';

/** What one profile hashes of one kind: a stretch of each record, which the layout keeps whole. */
export interface HashPlan {
  /** Where the stretch's floats are and then its doubles, as the table that kernels.wat describes. */
  readonly windows: Int32Array;
  readonly doubleWindowsAt: number;
  /** The tags to fold, as one more word. */
  readonly tagMask: number;
  /** For each entity, with that word. */
  readonly words: number;
}

/** The words at which the leaves of one width start, counted from `origin`. */
export function wordsOfWidth(leaves: readonly Leaf[], width: Width, origin = 0): Int32Array {
  const own = leaves.filter((leaf) => leaf.width === width);
  return new Int32Array(own.map(({ word }) => word - origin));
}

/** Covers the leaves of one width with windows of four words, each of which starts at a leaf. */
function windowsOver(starts: Int32Array, wordsEach: 1 | 2): number[] {
  const table: number[] = [];
  let first = -4;
  for (const word of starts) {
    if (word >= first + 4) {
      first = word;
      table.push(first * 4, 0, 0, 0, 0);
    }
    const lane = table.length - 4 + word - first;
    table.fill(-1, lane, lane + wordsEach);
  }
  return table;
}

export function createHashPlan(layout: Layout, profile: 'specified' | 'full'): HashPlan {
  const [start, end] = layout.stretches[profile];
  const leaves = layout.simulationLeaves.filter(({ word }) => word < end);
  const floats = windowsOver(wordsOfWidth(leaves, 'f32', start).sort(), 1);
  const doubles = windowsOver(wordsOfWidth(leaves, 'f64', start).sort(), 2);
  return {
    windows: new Int32Array(floats.concat(doubles)),
    doubleWindowsAt: floats.length,
    tagMask: layout.markers
      .filter(({ marker, word }) => marker.hashed && word === HEADER.tag)
      .reduce((all, { mask }) => all | mask, 0),
    words: end - start + 1,
  };
}
