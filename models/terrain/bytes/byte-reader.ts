import { Refusal } from './refusal.js';

/** A cursor that never reads past its bytes, whatever a size field claims. */
export class ByteReader {
  readonly view: DataView;
  offset = 0;

  constructor(private readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  /** Moves over `length` bytes, and returns where they start. */
  advance(length: number): number {
    const start = this.offset;
    if (length > this.bytes.length - start) {
      const left = this.bytes.length - start;
      throw new Refusal('truncated', `needed ${length} bytes at offset ${start}, found ${left}`);
    }
    this.offset += length;
    return start;
  }

  /** A copy of the next bytes. Not `slice`, which for a Buffer would share the caller's memory. */
  take(length: number): Uint8Array {
    const start = this.advance(length);
    return new Uint8Array(this.bytes.subarray(start, start + length));
  }

  expectEnd(): void {
    const left = this.bytes.length - this.offset;
    if (left > 0) throw new Refusal('trailing-bytes', `${left} bytes follow offset ${this.offset}`);
  }
}
