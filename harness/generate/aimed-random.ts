// Uniform draws almost never give a tie, a coincident position or a zero vector, and that is where
// simulations diverge. This steers the integers under any arbitrary, within the range that it asks
// for, so every value is still one that the arbitrary could have given.
import type * as fc from 'fast-check';
import type { Dice } from '../contract/dice.js';

/** Small ranges stay plain numbers, which are much faster than bigints. */
type Whole = number | bigint;

interface Draw {
  range: string;
  value: Whole;
}

/** Smaller ranges are choices and lengths, which repeat by themselves. */
const AIMED_SPAN_MIN = 12;
// fast-check draws a float by its index, so nearly all of them are tiny. The top few powers of two
// lie within this share of the range's far end.
const FLOAT_INDEXES = { spanMin: 2n ** 29n, topShare: 32n };
const DOUBLE_INDEXES = { spanMin: 2n ** 58n, topShare: 256n };
const TWIN_FAITHFULNESS = 0.75;

const abs = (value: bigint) => (value < 0n ? -value : value);

/** One scenario's source of command arguments. */
export class AimedRandom {
  readonly random: fc.Random;
  /** Where the state is known: whole numbers in it, such as ids and places, in their order there. */
  hints: readonly number[] = [];
  private readonly aimRate: number;
  private readonly twinRate: number;
  private readonly largeRate: number;
  private readonly hintRate: number;
  private readonly earlier = new Map<string, Whole[]>();
  private readonly tapes = new Map<string, Draw[][]>();
  private tape: Draw[] = [];
  private twin: Draw[] = [];
  /** The next hint that this command takes, if it takes any. */
  private hint = -1;

  constructor(private readonly dice: Dice) {
    this.aimRate = dice.pick([0, 0.1, 0.25, 0.5]);
    this.twinRate = dice.pick([0, 0.15, 0.4]);
    this.largeRate = dice.pick([0.2, 0.6, 0.9]);
    this.hintRate = dice.pick([0, 0.2, 0.6]);
    const plain = dice.random;
    this.random = Object.assign(Object.create(plain), {
      nextInt: (least = -0x80000000, most = 0x7fffffff) =>
        most - least < AIMED_SPAN_MIN ? dice.between(least, most) : Number(this.next(least, most)),
      nextBigInt: (least: bigint, most: bigint) => BigInt(this.next(least, most)),
    });
  }

  /** Starts on a command, which may take after an earlier one of its type. */
  begin(type: string): void {
    const { dice, hints } = this;
    const tapes = this.tapes.get(type) ?? [];
    this.twin = tapes.length > 0 && dice.chance(this.twinRate) ? [...dice.pick(tapes)] : [];
    this.hint =
      hints.length > 0 && dice.chance(this.hintRate) ? dice.between(0, hints.length - 1) : -1;
    this.tape = [];
    if (tapes.push(this.tape) === 1) this.tapes.set(type, tapes);
  }

  private next(least: Whole, most: Whole): Whole {
    const range = `${least} ${most}`;
    const earlier = this.earlier.get(range) ?? [];
    const wish =
      this.hint >= 0
        ? this.hints[this.hint++]
        : (this.fromTwin(range) ?? this.aim(least, most, earlier));
    const isInRange = wish !== undefined && wish >= least && wish <= most;
    const value = isInRange ? wish : this.unaimed(least, most);
    if (earlier.push(value) === 1) this.earlier.set(range, earlier);
    this.tape.push({ range, value });
    return value;
  }

  private fromTwin(range: string): Whole | undefined {
    const index = this.twin.findIndex((draw) => draw.range === range);
    if (index < 0) return undefined;
    const [{ value }] = this.twin.splice(index, 1);
    return this.dice.chance(TWIN_FAITHFULNESS) ? value : undefined;
  }

  private aim(least: Whole, most: Whole, earlier: Whole[]): Whole | undefined {
    const { dice } = this;
    if (!dice.chance(this.aimRate)) return undefined;
    const ends = BigInt(least) + BigInt(most);
    if (earlier.length === 0 || dice.chance(0.3)) return dice.pick([0, 0, least, most, ends / 2n]);
    const echo = BigInt(dice.pick(earlier));
    return dice.pick([echo, echo, ends - echo, echo + BigInt(dice.between(-3, 3))]);
  }

  private unaimed(from: Whole, to: Whole): Whole {
    const { dice } = this;
    if (typeof from === 'number' && typeof to === 'number' && to - from < 2 ** 24)
      return dice.between(from, to);
    const [least, most] = [BigInt(from), BigInt(to)];
    const span = most - least;
    const indexes = [DOUBLE_INDEXES, FLOAT_INDEXES].find(({ spanMin }) => span >= spanMin);
    if (!indexes || !dice.chance(this.largeRate)) return dice.random.nextBigInt(least, most);
    const offset = dice.random.nextBigInt(0n, span / indexes.topShare);
    const bothEndsAreLarge = abs(least) * 2n > abs(most) && abs(most) * 2n > abs(least);
    const fromTop = bothEndsAreLarge ? dice.chance(0.5) : abs(most) > abs(least);
    return fromTop ? most - offset : least + offset;
  }
}
