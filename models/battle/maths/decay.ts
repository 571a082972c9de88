/**
 * The share of a value that is left after a tick, by the width of its field. Not every number will
 * do: for about a third, 0.5 among them, one operand gives the smallest normal under IEEE 754 and
 * zero under flush-to-zero, which no fold can hide. A test checks each of these.
 */
export const DECAY = {
  f32: { averageSpeed: Math.fround(0.8), spin: Math.fround(0.61) },
  f64: { tilt: 0.85, friction: 0.7, launch: 0.86 },
};
