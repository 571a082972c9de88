import { Deserializer, Serializer } from 'node:v8';
import { parse, stringify } from 'devalue';

/** Bytes between two processes of one engine. Text between engines, whose formats differ. */
export type Packet = Uint8Array | string;

// Node's own `serialize` would part typed arrays from the buffer that they share.
export function pack(message: unknown, asText: boolean): Packet {
  if (asText) return stringify(structuredClone(message));
  const serializer = new Serializer();
  serializer.writeHeader();
  serializer.writeValue(message);
  return serializer.releaseBuffer();
}

export function unpack(packet: Packet): unknown {
  if (typeof packet === 'string') return parse(packet);
  const deserializer = new Deserializer(packet);
  deserializer.readHeader();
  return deserializer.readValue();
}
