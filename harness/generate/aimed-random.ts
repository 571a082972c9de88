// Uniform draws almost never give a tie, a coincident position or a zero vector, and that is where
// simulations diverge. This steers the integers under any arbitrary, within the range that it asks
// for, so every value is still one that the arbitrary could have given.
import type * as fc from 'fast-check';
import type { Dice } from '../contract/dice.js';

interface Draw {
  least: bigint;
  most: bigint;
  value: bigint;
}

/** Smaller ranges are choices and lengths, which repeat by themselves. */
const AIMED_SPAN_MIN = 12n;
// fast-check draws a float by its index, so nearly all of them are tiny. The top few powers of two
// lie within this share of the range's far end.
const FLOAT_INDEXES = { spanMin: 2n ** 29n, topShare: 32n };
const DOUBLE_INDEXES = { spanMin: 2n ** 58n, topShare: 256n };
const TWIN_FAITHFULNESS = 0.75;

const abs = (value: bigint) => (value < 0n ? -value : value);

/** One scenario's source of command arguments. */
export class AimedRandom {
  readonly random: fc.Random;
  private readonly aimRate: number;
  private readonly twinRate: number;
  private readonly largeRate: number;
  private readonly earlier = new Map<string, bigint[]>();
  private readonly tapes = new Map<string, Draw[][]>();
  private tape: Draw[] = [];
  private twin: Draw[] = [];

  constructor(private readonly dice: Dice) {
    this.aimRate = dice.pick([0, 0.1, 0.25, 0.5]);
    this.twinRate = dice.pick([0, 0.15, 0.4]);
    this.largeRate = dice.pick([0.2, 0.6, 0.9]);
    const plain = dice.random;
    this.random = Object.assign(Object.create(plain), {
      nextInt: (least = -0x80000000, most = 0x7fffffff) =>
        most - least < AIMED_SPAN_MIN
          ? plain.nextInt(least, most)
          : Number(this.next(BigInt(least), BigInt(most))),
      nextBigInt: (least: bigint, most: bigint) => this.next(least, most),
    });
  }

  /** Starts on a command, which may take after an earlier one of its type. */
  begin(type: string): void {
    const tapes = this.tapes.get(type) ?? [];
    this.twin =
      tapes.length > 0 && this.dice.chance(this.twinRate) ? [...this.dice.pick(tapes)] : [];
    this.tape = [];
    this.tapes.set(type, [...tapes, this.tape]);
  }

  private next(least: bigint, most: bigint): bigint {
    const key = `${least} ${most}`;
    const earlier = this.earlier.get(key) ?? [];
    const wish = this.fromTwin(least, most) ?? this.aim(least, most, earlier);
    const isInRange = wish !== undefined && wish >= least && wish <= most;
    const value = isInRange ? wish : this.unaimed(least, most);
    earlier.push(value);
    this.earlier.set(key, earlier);
    this.tape.push({ least, most, value });
    return value;
  }

  private fromTwin(least: bigint, most: bigint): bigint | undefined {
    const index = this.twin.findIndex((draw) => draw.least === least && draw.most === most);
    if (index < 0) return undefined;
    const [{ value }] = this.twin.splice(index, 1);
    return this.dice.chance(TWIN_FAITHFULNESS) ? value : undefined;
  }

  private aim(least: bigint, most: bigint, earlier: bigint[]): bigint | undefined {
    const { dice } = this;
    if (!dice.chance(this.aimRate)) return undefined;
    if (earlier.length === 0 || dice.chance(0.3)) {
      return dice.pick([0n, 0n, least, most, (least + most) / 2n]);
    }
    const echo = dice.pick(earlier);
    const nudge = BigInt(dice.between(-3, 3));
    return dice.pick([echo, echo, least + most - echo, echo + nudge]);
  }

  private unaimed(least: bigint, most: bigint): bigint {
    const { dice } = this;
    const span = most - least;
    const indexes = [DOUBLE_INDEXES, FLOAT_INDEXES].find(({ spanMin }) => span >= spanMin);
    if (!indexes || !dice.chance(this.largeRate)) return dice.random.nextBigInt(least, most);
    const offset = dice.random.nextBigInt(0n, span / indexes.topShare);
    const bothEndsAreLarge = abs(least) * 2n > abs(most) && abs(most) * 2n > abs(least);
    const fromTop = bothEndsAreLarge ? dice.chance(0.5) : abs(most) > abs(least);
    return fromTop ? most - offset : least + offset;
  }
}
