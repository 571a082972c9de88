import { ByteReader } from '../bytes/byte-reader.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import { blob, choice, encode, struct, u64, type ValueOf } from '../bytes/codec.js';
import { hashBytes } from '../bytes/hash-bytes.js';
import { Refusal } from '../bytes/refusal.js';
import { signature } from '../bytes/signature.js';

const streamSignature = signature('join stream', 'LTJS', 1);

const frame = struct({ kind: choice(['head', 'loadSet', 'mask', 'codes']), payload: blob });
export type Frame = ValueOf<typeof frame>;

/** Each checksum is seeded with the one before, so frames cannot be swapped or left out. */
export function writeFrames(frames: readonly Frame[]): Uint8Array {
  const writer = new ByteWriter();
  streamSignature.write(writer);
  let checksum = 0n;
  for (const each of frames) {
    const bytes = encode(frame, each);
    checksum = hashBytes(bytes, checksum);
    writer.put(bytes);
    u64.write(writer, checksum);
  }
  return writer.finish();
}

export class FrameReader {
  private readonly reader: ByteReader;
  private checksum = 0n;

  constructor(private readonly stream: Uint8Array) {
    this.reader = new ByteReader(stream);
    streamSignature.read(this.reader);
  }

  /** The payload of the next frame, which must be intact and of this kind. */
  next(expected: Frame['kind']): Uint8Array {
    const { reader } = this;
    const start = reader.offset;
    const { kind, payload } = frame.read(reader);
    this.checksum = hashBytes(this.stream.subarray(start, reader.offset), this.checksum);
    if (u64.read(reader) !== this.checksum) {
      throw new Refusal('frame-checksum-mismatch', `the frame at offset ${start} is damaged`);
    }
    if (kind !== expected) {
      throw new Refusal('malformed', `found a ${kind} frame at offset ${start}, not ${expected}`);
    }
    return payload;
  }

  expectEnd(): void {
    this.reader.expectEnd();
  }
}
