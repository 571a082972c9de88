// A typed array's digest is a sum over its stretches of 8 bytes, to which zeros add nothing. So a
// large one is compared with a copy from the reading before, and only what changed is mixed anew.
import { bytesOf, type TypedArray } from './built-ins.js';
import { DOUBLE_EXPONENT, DOUBLE_NAN, foldFloatBits } from './fold.js';
import { addShare, blend, mix, sums } from './mixing.js';
import { textDigest, WORK } from './words.js';

/** Smaller blocks take more calls to compare, and larger ones more time to search. */
export const BLOCK_BYTES = 4096;

const block = new Uint8Array(BLOCK_BYTES);
const blockWords = new Int32Array(block.buffer);
/** A browser has no quick comparison of bytes, and searches every block. */
const compareBytes = globalThis.Buffer?.prototype.compare;

/** The two words of the digest, and one for the subnormals that the fold hid. */
type Sums = Int32Array;
/** The width in bytes of the floats to fold, or 0 to take the bits as they are. */
type Width = 0 | 4 | 8;

/** One of the engine's own classes of typed array. */
interface Sort {
  /** The block, as an array of this sort. */
  view: Uint8Array;
  salt: number;
  width: Width;
}

const sorts = new Map<string, Sort>();

function sortOf(array: TypedArray): Sort {
  const name = (array as Int32Array)[Symbol.toStringTag] as string;
  let sort = sorts.get(name);
  if (!sort) {
    const view = new (Reflect.get(globalThis, name))(block.buffer);
    const width = name === 'Float32Array' ? 4 : name === 'Float64Array' ? 8 : 0;
    sort = { view, salt: textDigest(name).low, width };
    sorts.set(name, sort);
  }
  return sort;
}

export const workOfTypedArray = ({ byteLength }: TypedArray): number =>
  WORK.typedArray +
  ((byteLength / (byteLength > BLOCK_BYTES ? WORK.largeArrayBytes : WORK.shortArrayBytes)) | 0);

function addStretch(sums: Sums, sign: number, at: number, low: number, high: number, width: Width) {
  let first = low;
  let second = high;
  if (width === 4) {
    first = foldFloatBits(low);
    second = foldFloatBits(high);
    if (first === 0 && low << 1) sums[2] += Math.imul(sign, mix(blend(at, low)));
    if (second === 0 && high << 1) sums[2] += Math.imul(sign, mix(blend(at + 1, high)));
  } else if (width === 8) {
    const exponent = high & DOUBLE_EXPONENT;
    const hasFraction = (low | (high << 12)) !== 0;
    if (exponent === DOUBLE_EXPONENT && hasFraction) {
      first = 0;
      second = DOUBLE_NAN;
    }
    if (exponent === 0 && hasFraction) sums[2] += Math.imul(sign, mix(blend(at, low) + high));
    if (exponent === 0) return;
  }
  if ((first | second) !== 0) addShare(sums, 0, sign, mix(at + 1), at, first, second);
}

/** A short array has no buffer until it is asked for one, and making it costs more than all else. */
function addShort(array: TypedArray, view: Uint8Array, width: Width): void {
  const count = ((array.byteLength + 7) >>> 3) * 2;
  if (count > 0) blockWords[count - 1] = blockWords[count - 2] = 0;
  view.set(array as Uint8Array);
  for (let at = 0; at < count; at += 2)
    addStretch(sums, 1, at, blockWords[at], blockWords[at + 1], width);
}

/** The bytes of a large array, and their sums. It starts as zeros, and serves for any array that fits. */
class KeptArray {
  readonly sums: Sums = new Int32Array(3);
  private readonly bytes: Uint8Array;
  private readonly words: Int32Array;

  constructor(
    readonly byteLength: number,
    readonly width: Width,
  ) {
    this.words = new Int32Array(Math.ceil(byteLength / 8) * 2);
    this.bytes = new Uint8Array(this.words.buffer);
  }

  become(bytes: Uint8Array): void {
    for (let start = 0; start < bytes.length; start += BLOCK_BYTES) {
      const end = Math.min(start + BLOCK_BYTES, bytes.length);
      if (compareBytes?.call(bytes, this.bytes, start, end, start, end) === 0) continue;
      const count = ((end - start + 7) >>> 3) * 2;
      blockWords[count - 1] = blockWords[count - 2] = 0;
      block.set(bytes.subarray(start, end));
      this.takeBlock(start / 4, count);
    }
  }

  private takeBlock(start: number, count: number): void {
    const { words, sums, width } = this;
    const fresh = blockWords;
    for (let offset = 0; offset < count; offset += 2) {
      const at = (start + offset) | 0;
      if (fresh[offset] === words[at] && fresh[offset + 1] === words[at + 1]) continue;
      addStretch(sums, -1, at, words[at], words[at + 1], width);
      words[at] = fresh[offset];
      words[at + 1] = fresh[offset + 1];
      addStretch(sums, 1, at, words[at], words[at + 1], width);
    }
  }
}

/** Digests the typed arrays of one state after another. */
export class TypedArrayDigester {
  private earlier: KeptArray[] = [];
  private kept: KeptArray[] = [];

  constructor(private readonly exact: boolean) {}

  /** Copies that the latest reading did not use are dropped. */
  startReading(): void {
    if (this.kept.length + this.earlier.length === 0) return;
    [this.earlier, this.kept] = [this.kept.reverse(), []];
  }

  /** Leaves the two words of its data in `sums`, and gives a digest of what the fold hid. */
  digest(array: TypedArray): number {
    const { byteLength } = array;
    const sort = sortOf(array);
    const width = this.exact ? 0 : sort.width;
    sums[0] = sums[1] = sums[2] = 0;
    if (byteLength <= BLOCK_BYTES) addShort(array, sort.view, width);
    else sums.set(this.sumsOfLarge(bytesOf(array), width));
    sums[0] += mix(blend(sort.salt, byteLength));
    sums[1] += byteLength;
    return sums[2];
  }

  private sumsOfLarge(bytes: Uint8Array, width: Width): Sums {
    const { byteLength } = bytes;
    // Arrays are mostly met in the same order each time, though they may be new objects.
    const at = this.earlier.findLastIndex(
      (kept) => kept.byteLength === byteLength && kept.width === width,
    );
    const kept = at < 0 ? new KeptArray(byteLength, width) : this.earlier.splice(at, 1)[0];
    this.kept.push(kept);
    kept.become(bytes);
    return kept.sums;
  }
}
