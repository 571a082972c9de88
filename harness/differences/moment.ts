/** The call that the subject is in. Virtual clocks and randomness depend on nothing else. */
export interface Moment {
  seed: number;
  tick: number;
  phase: number;
  /** Random words drawn since the call began. */
  draws: number;
}

/** Scrambles a 32-bit word, one to one; 0 stays 0. */
export function scramble(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
  const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
  return (twice ^ (twice >>> 15)) >>> 0;
}
