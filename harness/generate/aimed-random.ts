// Uniform draws almost never give a tie, a coincident position or a zero vector, and that is where
// simulations diverge. This steers the integers under any arbitrary, within the range that it asks
// for, so every value is still one that the arbitrary could have given.
import type * as fc from 'fast-check';
import type { Dice } from '../contract/dice.js';
import { mapLeaves } from '../contract/map-leaves.js';
import type { LiveValues } from './live-values.js';
import type { Odds } from './odds.js';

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
/** A twin that differed in nothing would be a mere repeat. */
const TWIN_FAITHFULNESS = 0.75;
/** Beside its ids, a command may have an amount, which the state need not hold. */
const LIVE_SHARE = 0.8;
/** A place that is taken is often no use, but one beside it is. */
const NEIGHBOUR_RATE = 0.15;
/** The other aimed numbers echo an earlier one, since a tie takes two. */
const EDGE_RATE = 0.3;

const abs = (value: bigint) => (value < 0n ? -value : value);

/** One scenario's source of command arguments. */
export class AimedRandom {
  readonly random: fc.Random;
  /** This command takes values from the live state. */
  isLive = false;
  private readonly earlier = new Map<string, Whole[]>();
  private readonly tapes = new Map<string, Draw[][]>();
  private tape: Draw[] = [];
  private twin: Draw[] = [];
  private type = '';

  constructor(
    private readonly dice: Dice,
    private readonly manner: { odds: Odds },
    private readonly live: LiveValues | undefined,
  ) {
    this.random = Object.assign(Object.create(dice.random), {
      nextInt: (least = -0x80000000, most = 0x7fffffff) =>
        most - least < AIMED_SPAN_MIN ? dice.between(least, most) : Number(this.next(least, most)),
      nextBigInt: (least: bigint, most: bigint) => BigInt(this.next(least, most)),
    });
  }

  /** Starts on a command, which may take after an earlier one of its type. */
  begin(type: string): void {
    const { dice, live } = this;
    const { twinRate, liveRate } = this.manner.odds;
    const tapes = this.tapes.get(type) ?? [];
    this.twin = tapes.length > 0 && dice.chance(twinRate) ? [...dice.pick(tapes)] : [];
    this.isLive = live !== undefined && dice.chance(liveRate);
    live?.begin();
    [this.type, this.tape] = [type, []];
    if (tapes.push(this.tape) === 1) this.tapes.set(type, tapes);
  }

  /** Learns which argument each draw became, by finding its value among them. */
  end(args: unknown): void {
    const { live, tape } = this;
    if (!live || this.isLive || tape.every((_, at) => live.names.has(this.placeOf(at)))) return;
    mapLeaves(args, (leaf, slot) => {
      const places = tape.flatMap(({ value }, at) => (value === leaf ? at : []));
      if (places.length === 1) live.names.set(this.placeOf(places[0]), this.type + slot);
      return leaf;
    });
  }

  private placeOf(draw: number): string {
    return `${this.type} ${draw}/`;
  }

  private next(least: Whole, most: Whole): Whole {
    const range = `${least} ${most}`;
    const earlier = this.earlier.get(range) ?? [];
    const wish =
      this.fromState(least, most) ?? this.fromTwin(range) ?? this.aim(least, most, earlier);
    const isInRange = wish !== undefined && wish >= least && wish <= most;
    const value = isInRange ? wish : this.unaimed(least, most);
    if (earlier.push(value) === 1) this.earlier.set(range, earlier);
    this.tape.push({ range, value });
    return value;
  }

  private fromState(least: Whole, most: Whole): number | undefined {
    const { dice, live } = this;
    if (!live || !this.isLive || typeof least !== 'number' || !dice.chance(LIVE_SHARE)) return;
    const place = this.placeOf(this.tape.length);
    const fits = (value: unknown) => typeof value === 'number' && value >= least && value <= most;
    const value = live.draw<number>(live.names.get(place) ?? place, fits, dice);
    return value !== undefined && dice.chance(NEIGHBOUR_RATE) ? value + dice.between(-2, 2) : value;
  }

  private fromTwin(range: string): Whole | undefined {
    const index = this.twin.findIndex((draw) => draw.range === range);
    if (index < 0) return undefined;
    const [{ value }] = this.twin.splice(index, 1);
    return this.dice.chance(TWIN_FAITHFULNESS) ? value : undefined;
  }

  private aim(least: Whole, most: Whole, earlier: Whole[]): Whole | undefined {
    const { dice } = this;
    if (!dice.chance(this.manner.odds.aimRate)) return undefined;
    const ends = BigInt(least) + BigInt(most);
    if (earlier.length === 0 || dice.chance(EDGE_RATE))
      return dice.pick([0, 0, least, most, ends / 2n]);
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
    if (!indexes || !dice.chance(this.manner.odds.largeRate))
      return dice.random.nextBigInt(least, most);
    const offset = dice.random.nextBigInt(0n, span / indexes.topShare);
    const bothEndsAreLarge = abs(least) * 2n > abs(most) && abs(most) * 2n > abs(least);
    const fromTop = bothEndsAreLarge ? dice.chance(0.5) : abs(most) > abs(least);
    return fromTop ? most - offset : least + offset;
  }
}
