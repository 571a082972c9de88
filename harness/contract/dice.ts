import * as fc from 'fast-check';
import { xorshift128plus } from 'pure-rand/generator/xorshift128plus';
import seedrandom from 'seedrandom';
import { InputError } from '../plumbing/input-error.js';
import { asStored } from './tagged-json.js';

type Generator = ReturnType<typeof xorshift128plus>;

/** Early releases of fast-check 4 call `next` by another name. */
function forAnyFastCheck(generator: Generator): Generator & { unsafeNext(): number } {
  const next = () => generator.next();
  return {
    next,
    unsafeNext: next,
    clone: () => forAnyFastCheck(generator.clone()),
    jump: () => generator.jump(),
    getState: () => generator.getState(),
  };
}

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
    this.random = new fc.Random(forAnyFastCheck(generator));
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
