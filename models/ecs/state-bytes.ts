import type { World } from './world.js';

let integers = new Int32Array(0);
let floatBits = new Int32Array(0);
// lockcheck: folds NaNs
let doubles = new Float64Array(0);

function gatherWords(record: Int32Array, from: Int32Array, to: Int32Array, at: number): number {
  for (let index = 0; index < from.length; index++) to[(at + index) | 0] = record[from[index]];
  return at + from.length;
}

function gatherDoubles(record: Float64Array, from: Int32Array, to: Float64Array, at: number) {
  for (let index = 0; index < from.length; index++) to[(at + index) | 0] = record[from[index]];
  return at + from.length;
}

/**
 * All simulation state as one array for each width, then the parts' arrays. They are equal exactly
 * when `worldState` is, and are not folded. The next call overwrites them.
 */
export function worldStateBytes(world: World): ArrayBufferView[] {
  const { layouts, recordWordsMax } = world.registry;
  const wordsMax = (world.size + 1) * recordWordsMax;
  if (integers.length < wordsMax) {
    integers = new Int32Array(wordsMax * 2);
    floatBits = new Int32Array(wordsMax * 2);
    doubles = new Float64Array(wordsMax);
  }
  let integerCount = 0;
  let floatCount = 0;
  let doubleCount = 0;
  for (const layout of layouts) {
    const { i32, f32, f64 } = layout.columns;
    for (const entity of world.entitiesOf(layout)) {
      integerCount = gatherWords(entity.i32, i32, integers, integerCount);
      floatCount = gatherWords(entity.i32, f32, floatBits, floatCount);
      doubleCount = gatherDoubles(entity.f64, f64, doubles, doubleCount);
    }
  }
  const arrays: ArrayBufferView[] = [
    integers.subarray(0, integerCount),
    new Float32Array(floatBits.buffer, 0, floatCount),
    doubles.subarray(0, doubleCount),
  ];
  for (const part of world.parts) arrays.push(...part.stateBytes());
  return arrays;
}
