import { type Codec, u16 } from './codec.js';
import { Refusal } from './refusal.js';

/** The start of a stored format: its magic in ASCII, then a u16 version. */
export function signature(format: string, magic: string, version: number): Codec<void> {
  const expected = Uint8Array.from(magic, (letter) => letter.charCodeAt(0));
  return {
    write(writer) {
      writer.put(expected);
      u16.write(writer, version);
    },
    read(reader) {
      if (String.fromCharCode(...reader.take(expected.length)) !== magic) {
        throw new Refusal('wrong-magic', `a ${format} starts with "${magic}"`);
      }
      const found = u16.read(reader);
      if (found !== version) {
        const detail = `this ${format} has version ${found}, and only ${version} can be read`;
        throw new Refusal('unsupported-version', detail);
      }
    },
  };
}
