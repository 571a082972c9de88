import type { World } from './world.js';

let integers = new Int32Array(0);
let floatBits = new Int32Array(0);
let doubleBits = new Int32Array(0);

function withRoom(words: Int32Array<ArrayBuffer>, length: number): Int32Array<ArrayBuffer> {
  return words.length >= length ? words : new Int32Array(length * 2);
}

/**
 * All simulation state as one array for each width, then the parts' arrays. They are equal exactly
 * when `worldState` is, and hold unfolded bits. The next call overwrites them.
 */
export function worldStateBytes(world: World): ArrayBufferView[] {
  const { layouts } = world.registry;
  let integerCount = 0;
  let floatCount = 0;
  let doubleWords = 0;
  for (const layout of layouts) {
    const { length } = world.entitiesOf(layout);
    const plan = layout.plans.full;
    integerCount += (length * plan.i32.length) >> 1;
    floatCount += (length * plan.f32.length) >> 1;
    doubleWords += length * plan.f64.length;
  }
  integers = withRoom(integers, integerCount);
  floatBits = withRoom(floatBits, floatCount);
  doubleBits = withRoom(doubleBits, doubleWords);

  const [toIntegers, toFloats, toDoubles] = [integers, floatBits, doubleBits];
  let integerAt = 0;
  let floatAt = 0;
  let doubleAt = 0;
  for (const layout of layouts) {
    const { i32, f32, f64 } = layout.plans.full;
    for (const { i32: record } of world.entitiesOf(layout)) {
      for (let pair = 0; pair < i32.length; pair += 2) toIntegers[integerAt++] = record[i32[pair]];
      for (let pair = 0; pair < f32.length; pair += 2) toFloats[floatAt++] = record[f32[pair]];
      for (let pair = 0; pair < f64.length; pair += 2) {
        const from = f64[pair];
        toDoubles[doubleAt++] = record[from];
        toDoubles[doubleAt++] = record[from + 1];
      }
    }
  }
  const arrays: ArrayBufferView[] = [
    new Int32Array(integers.buffer, 0, integerCount),
    new Float32Array(floatBits.buffer, 0, floatCount),
    new Float64Array(doubleBits.buffer, 0, doubleWords / 2),
  ];
  for (const part of world.parts) arrays.push(...part.stateBytes());
  return arrays;
}
