import type { Registry } from './registry.js';
import { type Refusable, SnapshotRefusal } from './snapshot-refusal.js';
import { hashBytes } from './xxhash.js';

// All that travels is little-endian 32-bit words, and opens with this head:
// magic, version, a checksum of all that follows (two words), the layout hash (two words).
const VERSION = 1;
const HEAD_WORDS = 6;
const CHECKSUM_BYTE = 8;
const LAYOUT_HASH_BYTE = 16;

/** "LECS", "LECQ" and "LECR". */
const MAGIC: Record<Refusable, number> = {
  snapshot: 0x5343454c,
  'repair request': 0x5143454c,
  repair: 0x5243454c,
};

export function wordsForBytes(bytes: Uint8Array): number {
  return 1 + Math.ceil(bytes.length / 4);
}

/** The layout hash that some bytes claim, before anything has been checked. */
export function layoutHashOf(bytes: Uint8Array): bigint | undefined {
  if (!ArrayBuffer.isView(bytes) || bytes.length < HEAD_WORDS * 4) return undefined;
  return new DataView(bytes.buffer, bytes.byteOffset).getBigUint64(LAYOUT_HASH_BYTE, true);
}

export class EnvelopeWriter {
  readonly words: Int32Array;
  at = HEAD_WORDS;
  private readonly view: DataView;

  constructor(what: Refusable, { layoutHash }: Registry, bodyWords: number) {
    this.words = new Int32Array(HEAD_WORDS + bodyWords);
    this.view = new DataView(this.words.buffer);
    this.words[0] = MAGIC[what];
    this.words[1] = VERSION;
    this.view.setBigUint64(LAYOUT_HASH_BYTE, layoutHash, true);
  }

  word(value: number): void {
    this.words[this.at++] = value;
  }

  hash(value: bigint): void {
    this.view.setBigUint64(this.at * 4, value, true);
    this.at += 2;
  }

  /** Their count, then the bytes, padded to a word. */
  bytes(bytes: Uint8Array): void {
    this.words[this.at] = bytes.length;
    new Uint8Array(this.words.buffer).set(bytes, (this.at + 1) * 4);
    this.at += wordsForBytes(bytes);
  }

  seal(): Uint8Array {
    const bytes = new Uint8Array(this.words.buffer);
    this.view.setBigUint64(CHECKSUM_BYTE, hashBytes(bytes.subarray(LAYOUT_HASH_BYTE)), true);
    return bytes;
  }
}

/** Checks the head, and refuses to read past the end. */
export class EnvelopeReader {
  readonly words: Int32Array;
  private at = HEAD_WORDS;
  private readonly view: DataView;

  constructor(
    readonly what: Refusable,
    { layoutHash }: Registry,
    received: Uint8Array,
  ) {
    if (!ArrayBuffer.isView(received)) throw new SnapshotRefusal(what, 'magic');
    const bytes = received.byteOffset % 4 === 0 ? received : new Uint8Array(received);
    this.words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const [magic, version = VERSION] = this.words;
    if (magic !== MAGIC[what]) throw new SnapshotRefusal(what, 'magic');
    if (version !== VERSION) {
      throw new SnapshotRefusal(what, 'version', `version ${version}, not ${VERSION}`);
    }
    this.demand(
      this.words.length >= HEAD_WORDS &&
        this.view.getBigUint64(CHECKSUM_BYTE, true) === hashBytes(bytes.subarray(LAYOUT_HASH_BYTE)),
    );
    const found = this.view.getBigUint64(LAYOUT_HASH_BYTE, true);
    if (found !== layoutHash) {
      const detail = `layout hash ${found.toString(16)}, not ${layoutHash.toString(16)}`;
      throw new SnapshotRefusal(what, 'layout', detail);
    }
  }

  get isAtEnd(): boolean {
    return this.at === this.words.length;
  }

  /** Passes over some words, and returns where they start. */
  take(count: number): number {
    this.demand(count >= 0 && this.at + count <= this.words.length);
    this.at += count;
    return this.at - count;
  }

  word(): number {
    return this.words[this.take(1)];
  }

  hash(): bigint {
    return this.view.getBigUint64(this.take(2) * 4, true);
  }

  bytes(): Uint8Array {
    const length = this.word() >>> 0;
    const start = this.take(Math.ceil(length / 4)) * 4;
    return new Uint8Array(this.view.buffer, this.view.byteOffset + start, length);
  }

  demand(isSound: boolean): void {
    if (!isSound) throw new SnapshotRefusal(this.what, 'damaged');
  }
}
