/** A fragment with a stream of its own. Seed it with `world.drawSeed()`. */
export interface Stream {
  RandomStream: number;
}

/** The next number of a stream: a float from 0 up to, but not including, 1. */
export function roll(stream: Stream): number {
  const seed = (Math.imul(stream.RandomStream, 196_314_165) + 907_633_515) | 0;
  stream.RandomStream = seed;
  return (seed >>> 8) / 0x100_0000;
}

/** A whole number from 0 to `count - 1`. */
export function rollIndex(stream: Stream, count: number): number {
  return Math.floor(roll(stream) * count);
}
