import { attempt, Refusal } from '../bytes/refusal.js';

/** Why the action was refused, or `accepted`. Any other error is thrown on. */
export function verdictOf(action: () => unknown): string {
  const outcome = attempt(action);
  return outcome instanceof Refusal ? outcome.reason : 'accepted';
}

export function* truncations(bytes: Uint8Array): Generator<Uint8Array> {
  for (let length = 0; length < bytes.length; length++) yield bytes.subarray(0, length);
}

/** Each byte with its lowest bit, its highest bit and all its bits flipped. */
export function* changedBytes(bytes: Uint8Array): Generator<Uint8Array> {
  for (let offset = 0; offset < bytes.length; offset++) {
    for (const bits of [0x01, 0x80, 0xff]) yield bytes.with(offset, bytes[offset] ^ bits);
  }
}

export function verdictsOf(
  variants: Iterable<Uint8Array>,
  read: (bytes: Uint8Array) => unknown,
): string[] {
  return [...new Set(Array.from(variants, (bytes) => verdictOf(() => read(bytes))))].sort();
}
