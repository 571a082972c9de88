import { HEADER } from './entity-record.js';
import type { Leaf, Width } from './field-type.js';
import type { Layout } from './layout.js';

/** What one profile hashes of one kind: a stretch of each record, which the layout keeps whole. */
export interface HashPlan {
  /** Where the stretch's floats and doubles are, from its start. */
  readonly f32: Int32Array;
  readonly f64: Int32Array;
  /** The tags to fold, as one more word. */
  readonly tagMask: number;
  /** For each entity, with that word. */
  readonly words: number;
}

/** The words at which the leaves of one width start, counted from `origin`. */
export function wordsOfWidth(leaves: readonly Leaf[], width: Width, origin = 0): Int32Array {
  const own = leaves.filter((leaf) => leaf.width === width);
  return Int32Array.from(own, ({ word }) => word - origin);
}

export function createHashPlan(layout: Layout, profile: 'specified' | 'full'): HashPlan {
  const [start, end] = layout.stretches[profile];
  const leaves = layout.simulationLeaves.filter(({ word }) => word < end);
  return {
    f32: wordsOfWidth(leaves, 'f32', start),
    f64: wordsOfWidth(leaves, 'f64', start),
    tagMask: layout.markers
      .filter(({ marker, word }) => marker.hashed && word === HEADER.tag)
      .reduce((all, { mask }) => all | mask, 0),
    words: end - start + 1,
  };
}
