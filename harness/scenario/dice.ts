import * as fc from 'fast-check';
import seedrandom from 'seedrandom';
import { InputError } from '../input-error.js';
import { asStored } from './tagged-json.js';

class RandomCatcher extends fc.Arbitrary<fc.Random> {
  generate = (random: fc.Random) => new fc.Value(random, undefined);
  canShrinkWithoutContext = (_: unknown): _ is fc.Random => false;
  shrink = () => fc.constant(undefined as never).shrink(undefined as never, undefined);
}

/** Seeded choices. Equal keys give equal choices on every machine. */
export class Dice {
  readonly fraction: () => number;
  /** For arbitraries. Taken from a run of fast-check, whose generators differ between versions. */
  readonly random: fc.Random;

  constructor(key: string) {
    const alea = seedrandom.alea(key);
    this.fraction = alea;
    [this.random] = fc.sample(new RandomCatcher(), { seed: alea.int32(), numRuns: 1 });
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
      return asStored(arbitrary.generate(random, bias).value);
    } catch (error) {
      const { message } = error as Error;
      const cause = error instanceof InputError ? message : `cannot be generated: ${message}`;
      throw new InputError(`${what} ${cause}.`);
    }
  }
}
