/**
 * The share of a value that is left after a tick, by the width of its field. Not every number will
 * do: for some, 0.5 and 0.75 among them, one operand gives the smallest normal under IEEE 754 and
 * zero under flush-to-zero, which no fold can hide. A test checks each of these.
 */
export const DECAY = {
  f32: { averageSpeed: Math.fround(0.85), spin: Math.fround(0.6) },
  f64: { tilt: 0.85, friction: 0.7, launch: 0.88 },
};
