import type { HashPlan } from './hash-plan.js';

/** fold.wat, assembled. After a change there, fold.test.ts shows the new text. */
export const FOLD_WASM =
  'AGFzbQEAAAABCQFgBX9/f39/AAMDAgAABQMBAAEHJQMGbWVtb3J5AgAKZm9sZEZsb2F0cwAAC2ZvbGREb3VibGVzAAEKiwICgwECAX8CewNAIAAgAygCAGohBSAD/QAEBCEGA0AgBf0ABAAhByAFIAcgB/1C/QwAAMB/AADAfwAAwH8AAMB//U4gByAGIAf94AH9DAAAgAAAAIAAAACAAAAAgAD9Rv1P/VL9CwQAIAUgAmohBSAFIAFJDQALIANBFGohAyADIARJDQALC4MBAgF/AnsDQCAAIAMoAgBqIQUgA/0ABAQhBgNAIAX9AAQAIQcgBSAHIAf9SP0MAAAAAAAA+H8AAAAAAAD4f/1OIAcgBiAH/ewB/QwAAAAAAAAQAAAAAAAAABAA/Uz9T/1S/QsEACAFIAJqIQUgBSABSQ0ACyADQRRqIQMgAyAESQ0ACws=';

type Kernel = (start: number, end: number, stride: number, from: number, to: number) => void;

const code = Uint8Array.from(atob(FOLD_WASM), (letter) => letter.charCodeAt(0));
const kernels = new WebAssembly.Instance(new WebAssembly.Module(code)).exports as {
  memory: WebAssembly.Memory;
  foldFloats: Kernel;
  foldDoubles: Kernel;
};
const PAGE_BYTES = 65_536;
/** The last window of the last entity may reach this far past its end. */
const OVERHANG_WORDS = 4;
let words = new Int32Array(kernels.memory.buffer);

/** Room for this many words of entities, where the fold can reach them. It replaces earlier room. */
export function foldingRoom(wordCount: number, recordWordsMax: number): Int32Array {
  // The table of windows follows the entities, with at most five words for each of a record's.
  const missingBytes = (wordCount + OVERHANG_WORDS + 5 * recordWordsMax - words.length) * 4;
  if (missingBytes > 0) {
    kernels.memory.grow(Math.ceil(missingBytes / PAGE_BYTES));
    words = new Int32Array(kernels.memory.buffer);
  }
  return words;
}

/** Rewrites the floats and doubles of the entities that lie in the room from `start` to `end`. */
export type FloatFold = (start: number, end: number, plan: HashPlan) => void;

/** The canonical fold: −0 and subnormals become +0, and every NaN the same NaN. */
export const foldFloats: FloatFold = (start, end, plan) => {
  const floatsAt = end + OVERHANG_WORDS;
  const doublesAt = floatsAt + plan.doubleWindowsAt;
  const tableEnd = floatsAt + plan.windows.length;
  words.set(plan.windows, floatsAt);
  if (floatsAt < doublesAt) {
    kernels.foldFloats(start * 4, end * 4, plan.words * 4, floatsAt * 4, doublesAt * 4);
  }
  if (doublesAt < tableEnd) {
    kernels.foldDoubles(start * 4, end * 4, plan.words * 4, doublesAt * 4, tableEnd * 4);
  }
};
