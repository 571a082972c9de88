import * as fc from 'fast-check';
import { xorshift128plus } from 'pure-rand/generator/xorshift128plus';
import seedrandom from 'seedrandom';
import { InputError } from '../plumbing/input-error.js';
import { asStored, storable } from './tagged-json.js';

/** Seeded choices. Equal keys give equal choices on every machine. */
export class Dice {
  readonly fraction: () => number;
  /** For arbitraries. */
  readonly random: fc.Random;

  constructor(key: string) {
    const alea = seedrandom.alea(key);
    this.fraction = alea;
    const generator = xorshift128plus(alea.int32());
    // Its first numbers still resemble the seed.
    generator.jump();
    this.random = new fc.Random(generator);
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  /** Both ends included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  pick<Choice>(choices: readonly Choice[]): Choice {
    return choices[this.between(0, choices.length - 1)];
  }

  /** @param what Names the arbitrary in an error. */
  draw<Value>(arbitrary: fc.Arbitrary<Value>, what: string, bias?: number, random = this.random) {
    try {
      return storable(arbitrary.generate(random, bias).value, what);
    } catch (error) {
      if (error instanceof InputError && error.message.startsWith(what)) throw error;
      const { message } = error as Error;
      throw new InputError(
        `${what} ${error instanceof InputError ? message : `cannot be generated: ${message}`}.`,
      );
    }
  }
}

const STEPS_TO_SIMPLEST_MAX = 1000;

/** Where fast-check's first shrinks lead from a value. */
export function simplestOf(arbitrary: fc.Arbitrary<unknown>, start: fc.Value<unknown>): unknown {
  let current = start;
  for (let step = 0; step < STEPS_TO_SIMPLEST_MAX; step++) {
    const [first] = arbitrary.shrink(current.value, current.context);
    if (first === undefined) break;
    current = first;
  }
  return asStored(current.value);
}
