/** kernels.wat, assembled. After a change there, kernels.test.ts shows the new text. */
export const KERNELS_WASM =
  'AGFzbQEAAAABDgJgAn9/AGAFf39/f38AAwQDAAEBBQMBAAEHLAQGbWVtb3J5AgAEbW92ZQAACmZvbGRGbG9hdHMAAQtmb2xkRG91YmxlcwACCrECAyUAA0AgACgCBCAAKAIA/QAEAP0LBAAgAEEIaiEAIAAgAUkNAAsLgwECAX8CewNAIAAgAygCAGohBSAD/QAEBCEGA0AgBf0ABAAhByAFIAcgB/1C/QwAAMB/AADAfwAAwH8AAMB//U4gByAGIAf94AH9DAAAgAAAAIAAAACAAAAAgAD9Rv1P/VL9CwQAIAUgAmohBSAFIAFJDQALIANBFGohAyADIARJDQALC4MBAgF/AnsDQCAAIAMoAgBqIQUgA/0ABAQhBgNAIAX9AAQAIQcgBSAHIAf9SP0MAAAAAAAA+H8AAAAAAAD4f/1OIAcgBiAH/ewB/QwAAAAAAAAQAAAAAAAAABAA/Uz9T/1S/QsEACAFIAJqIQUgBSABSQ0ACyADQRRqIQMgAyAESQ0ACws=';

const PAGE_BYTES = 65_536;
/** A kernel moves 16 bytes at a time, so it may touch this many words past the last that counts. */
export const OVERHANG_WORDS = 4;

/** Addresses and sizes are in bytes. */
interface Exports {
  memory: WebAssembly.Memory;
  foldFloats(start: number, end: number, stride: number, from: number, to: number): void;
  foldDoubles(start: number, end: number, stride: number, from: number, to: number): void;
  move(from: number, to: number): void;
}

const compiled = new WebAssembly.Module(
  Uint8Array.from(atob(KERNELS_WASM), (letter) => letter.charCodeAt(0)),
);

/** The SIMD loops of the hash and the snapshot, with a memory to work in. */
export class Kernels {
  readonly run = new WebAssembly.Instance(compiled).exports as unknown as Exports;
  words = new Int32Array(this.run.memory.buffer);

  /** Makes `words` at least this long, which may replace it. */
  reserve(wordCount: number): Int32Array {
    if (wordCount > this.words.length) {
      this.run.memory.grow(Math.ceil(((wordCount - this.words.length) * 4) / PAGE_BYTES));
      this.words = new Int32Array(this.run.memory.buffer);
    }
    return this.words;
  }
}
