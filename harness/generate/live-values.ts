// A game refuses nearly every id and tile that is drawn blindly. Those that it accepts are mostly
// in its state already, under a name that is like the argument's.
import type { Dice } from '../contract/dice.js';

/** The whole numbers or short texts that the state holds at one path pattern. */
export interface Pool {
  /** The last two keys of the pattern, such as `stations` and `id`. */
  keys: string[];
  values: (number | string)[];
  /** The pools of the same objects' other fields, in order, with this one among them. */
  siblings: Pool[];
}

/** A pool with the argument's name is mostly right. A state has some dozens that are not. */
const NAME_WEIGHT = 20;
/** Whatever an argument is called, a wide whole number is most often an id. */
const ID_WEIGHT = 4;
/** So that a pool that works can outweigh the others, but not shut them out. */
const WEIGHT_MAX = 200;
/** A pool's values may be out of the argument's range, and then another pool gets a turn. */
const TRIES = 3;

const wordsOf = (name: string) => name.toLowerCase().match(/[a-z]+/g) ?? [];
const spaced = (name: string) => name.replace(/([a-z])([A-Z])/g, '$1 $2');

function likenessOf(argument: string, { keys }: Pool): number {
  const own = keys.flatMap((key) => wordsOf(spaced(key)));
  const isLike = (word: string) =>
    own.some((one) => one === word || (word.length > 2 && one.startsWith(word)));
  const words = wordsOf(spaced(argument.slice(argument.indexOf('/') + 1)));
  const byName = 1 + NAME_WEIGHT * words.filter(isLike).length;
  return byName * (own.at(-1) === 'id' || own.at(-1) === 'key' ? ID_WEIGHT : 1);
}

/** Draws arguments from the state as it was last read, and learns which pools they work from. */
export class LiveValues {
  pools: readonly Pool[] = [];
  /** The labels in the state, which a `ref` prefers, and the tick that it is of. */
  labels: ReadonlySet<string> = new Set();
  tick = 0;
  /** A draw's place among a command's draws → the argument that it became, such as `build/tile`. */
  readonly names = new Map<string, string>();
  private readonly weights = new Map<string, Map<Pool, number>>();
  /** What the latest command has taken. */
  private taken: { argument: string; pool: Pool; index: number }[] = [];

  begin(): void {
    this.taken = [];
  }

  draw<Value>(argument: string, fits: (value: unknown) => boolean, dice: Dice): Value | undefined {
    const previous = this.taken.at(-1);
    for (let tries = 0; tries < TRIES && this.pools.length > 0; tries++) {
      // An x wants its own y, so the other fields of the thing that was just drawn come first.
      const siblings = tries === 0 ? previous?.pool.siblings : undefined;
      const next = siblings?.[siblings.indexOf(previous?.pool as Pool) + 1];
      const isPair = next && (likenessOf(argument, next) > ID_WEIGHT || dice.chance(0.5));
      const pool = isPair ? next : this.weighted(argument, dice);
      const index = isPair && previous ? previous.index : dice.between(0, pool.values.length - 1);
      if (!fits(pool.values[index])) continue;
      this.taken.push({ argument, pool, index });
      return pool.values[index] as Value;
    }
    return undefined;
  }

  /** The latest command has changed the state. */
  credit(): void {
    for (const { argument, pool } of this.taken) {
      const weight = this.weightOf(argument, pool);
      if (weight < WEIGHT_MAX) this.weights.get(argument)?.set(pool, weight + 2);
    }
  }

  private weighted(argument: string, dice: Dice): Pool {
    let [chosen, sum] = [this.pools[0], 0];
    for (const pool of this.pools) {
      const weight = this.weightOf(argument, pool);
      sum += weight;
      if (dice.fraction() * sum < weight) chosen = pool;
    }
    return chosen;
  }

  private weightOf(argument: string, pool: Pool): number {
    if (!this.weights.has(argument)) this.weights.set(argument, new Map());
    const weights = this.weights.get(argument) as Map<Pool, number>;
    if (!weights.has(pool)) weights.set(pool, likenessOf(argument, pool));
    return weights.get(pool) as number;
  }
}
