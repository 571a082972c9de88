// A scenario's odds are all drawn here. Each scenario has its own, since a bug that needs one thing
// to be common is seldom met where everything is equally likely.
import type { Dice } from '../contract/dice.js';
import type { Subject } from '../contract/subject.js';

/** Each of these is drawn from its list. A value that stands twice is twice as likely. */
const LISTS = {
  /** Commands on each tick of the guided search. Most games take about one, and some need rest. */
  rate: [0, 0.03, 0.1, 0.3, 0.6, 1, 1, 1, 1, 2],
  /** The same for legal moves, of which a tick has at most one. */
  moveRate: [0.1, 0.5, 1, 1, 1, 1],
  /** The chance that an input changes on a tick: from a held key to a shaken stick. */
  inputRate: [0.02, 0.05, 0.15, 0.4],
  /** How often a blind command shares its tick with the one before, where their order then matters. */
  burstRate: [0.1, 0.3, 0.7],
  /** How often a command repeats the one `repeatLength` before it, as in a walk or a to and fro. */
  repeatRate: [0, 0, 0, 0.3, 0.6, 0.85, 0.97],
  repeatLength: [1, 1, 1, 1, 2, 4],
  /** How often it repeats any earlier one of the match, which has had an effect there. */
  reuseRate: [0, 0, 0.3, 0.7],
  /** How many commands the guided search tries in turn, until one changes the state. */
  tries: [1, 6, 6],
  /** How often a number is an edge, a zero, or close to an earlier one. Ties are where peers part. */
  aimRate: [0, 0.1, 0.25, 0.5],
  /** How often a command takes most of its numbers from an earlier one of its type. */
  twinRate: [0, 0.15, 0.4],
  /** How often a float is of the size of its range. fast-check makes nearly all of them tiny. */
  largeRate: [0.2, 0.6, 0.9],
  /** How often a command takes its ids and places from the live state. */
  liveRate: [0, 0.3, 0.7, 0.95],
  /** fast-check's own bias towards small and extreme values. */
  bias: [undefined, undefined, 2, 4, 8],
  /** How often a `ref` names one of the newest things, so that commands meet on them. */
  recency: [0, 0.5, 0.8],
};

/** The manner in which a match, or a stretch of one, is played. */
export type Odds = { [Name in keyof typeof LISTS]: (typeof LISTS)[Name][number] } & {
  /** The command types, each as often as its weight. */
  swarm: string[];
  /** Weighs the types of legal moves, which are not known in advance. */
  taste: number;
};

/** The mix of types matters more to how far play gets than any other one thing. */
const WEIGHT_CHANGE_RATE = 0.4;
/** Beyond this, the other types would hardly ever come. */
const WEIGHT_MAX = 32;

/** Some of the types, each as often as its weight. Leaving most out lets a few meet often. */
export function swarmOf(types: readonly string[], dice: Dice): string[] {
  const share = dice.pick([3 / types.length, 0.25, 0.5, 1]);
  const chosen = types.filter(() => dice.chance(share));
  if (chosen.length === 0 && types.length > 0) chosen.push(dice.pick(types));
  return chosen.flatMap((type) => Array<string>(dice.pick([1, 1, 2, 4, 8])).fill(type));
}

/** The types that are generated. Legal moves are not, and inputs change at a rate of their own. */
const typesOf = ({ commands = {}, legalCommands }: Subject): string[] =>
  legalCommands ? [] : Object.keys(commands);

export function drawOdds(subject: Subject, dice: Dice): Odds {
  const drawn = Object.entries(LISTS).map(([name, list]) => [name, dice.pick<unknown>(list)]);
  const types = typesOf(subject);
  // A long chain of prerequisites needs every type.
  const swarm = dice.chance(0.3) ? types : swarmOf(types, dice);
  return { ...Object.fromEntries(drawn), swarm, taste: dice.between(0, 0xffff) };
}

/**
 * The odds with one thing changed. What led to a kept moment tends to lead on from it, so over the
 * generations the search learns how this game is played well.
 */
export function varyOdds(parent: Odds, subject: Subject, dice: Dice): Odds {
  const type = dice.pick(typesOf(subject));
  if (type === undefined || !dice.chance(WEIGHT_CHANGE_RATE)) {
    const other = drawOdds(subject, dice);
    const name = dice.pick(Object.keys(other) as (keyof Odds)[]);
    return { ...parent, [name]: other[name] };
  }
  const others = parent.swarm.filter((one) => one !== type);
  const weight = parent.swarm.length - others.length;
  const changed = dice.chance(0.5) ? Math.min(Math.max(1, 2 * weight), WEIGHT_MAX) : weight >> 1;
  return { ...parent, swarm: [...others, ...Array<string>(changed).fill(type)] };
}
