import { HEADER } from './entity-record.js';
import type { Width } from './field-type.js';
import type { Layout } from './layout.js';

/** Which words of a record are hashed, and where each goes in the bytes handed to xxHash. */
export interface HashPlan extends Readonly<Record<Width, Int32Array>> {
  /** The tags to fold, as the last word. */
  readonly tagMask: number;
  /** Reused for every entity. */
  readonly words: Int32Array;
  readonly bytes: Uint8Array;
}

/** Each width gets pairs of word offsets: one in the record, then one in `words`. */
export function createHashPlan(layout: Layout, profile: 'specified' | 'full'): HashPlan {
  const leaves = profile === 'full' ? layout.simulationLeaves : layout.specifiedLeaves;
  const pairs: Record<Width, number[]> = { i32: [], f32: [], f64: [] };
  let length = 0;
  for (const { word, width } of leaves) {
    pairs[width].push(word, length);
    length += width === 'f64' ? 2 : 1;
  }
  const words = new Int32Array(length + 1);
  return {
    i32: Int32Array.from(pairs.i32),
    f32: Int32Array.from(pairs.f32),
    f64: Int32Array.from(pairs.f64),
    tagMask: layout.markers
      .filter(({ marker, word }) => marker.hashed && word === HEADER.tag)
      .reduce((all, { mask }) => all | mask, 0),
    words,
    bytes: new Uint8Array(words.buffer),
  };
}
