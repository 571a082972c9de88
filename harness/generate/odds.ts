// A scenario's odds are all drawn here. Each scenario has its own, since a bug that needs one thing
// to be common is seldom met where everything is equally likely.
import type { Dice } from '../contract/dice.js';
import type { Subject } from '../contract/subject.js';

/** A number is the chance of `true`. In a list, a value that stands twice is twice as likely. */
type Table = Record<string, number | readonly unknown[]>;

type Drawn<From extends Table> = {
  [Name in keyof From]: From[Name] extends readonly (infer Value)[] ? Value : boolean;
};

function drawFrom<From extends Table>(table: From, dice: Dice): Drawn<From> {
  const drawn: Record<string, unknown> = {};
  for (const [name, odds] of Object.entries(table))
    drawn[name] = typeof odds === 'number' ? dice.chance(odds) : dice.pick(odds);
  return drawn as Drawn<From>;
}

/** The outline of a blind match. */
const MATCH = {
  /** Dense matches fill pools and queues, and cost the most. */
  isDense: 0.25,
  /** Their commands for each tick. */
  density: [0.1, 0.25, 0.5, 1],
  /** Of the others, quiet ones give values the time to decay. */
  isQuiet: 0.13,
  /** The rest have this share of the longest match, since most bugs need far less, */
  lengthShare: [0.15, 0.35, 0.6, 1],
  /** or up to half less again, so that they do not all end on a round tick. */
  isCut: 0.5,
  /** They have up to this many commands in a usual length, */
  countMax: [6, 15, 30, 30, 60],
  /** within this share of their ticks, which leaves time for what those set off. */
  busyShare: [0.05, 0.2, 0.5, 0.8, 1],
  /** The length of a turn-based match, whose last rules need it played to its end. */
  turnShare: [0.1, 0.3, 1, 1],
  /** A blind match has few commands, and can seldom spare them for repeats. */
  mayRepeat: 0.2,
};

/** What a scenario has beside its match. */
const SURROUNDINGS = {
  /** One local command shows most bugs, and a run of them fills a preview's queue. */
  localCount: [1, 2, 3, 5, 7, 10],
  /** A second earlier match shows what adds up. */
  earlierCount: [1, 1, 2],
  /** Most module state is left by a match's first commands, so earlier matches are mostly short. */
  isEarlierWhole: 0.2,
  /** A cache that is keyed by the seed is stale only in a match of the same seed. */
  sharesSeed: 0.2,
  /** A hidden tab renders nothing. */
  isHidden: 0.15,
  /** Frames repeat after so many ticks, which falls in and out of step with the game's own periods. */
  framePeriod: [1, 2, 3, 4, 5, 6, 7],
  /** The extra ticks of a message, from none to more than a checkpoint's, */
  delayMax: [0, 2, 5, 15],
  /** and their period, for the same reason as that of frames. */
  delayPeriod: [1, 2, 3, 5, 7, 9],
};

/** The damage that a property may ask for. */
const DAMAGE = {
  /** Else a command is missed or doubled, which every game can do. */
  isOwnFault: 0.6,
  /** A protocol repairs itself, and must survive faults in a row. */
  protocolFaults: [1, 2, 3],
  /** Where the search has seen something new, it is mostly a command that led up to that, */
  isAimed: 0.8,
  /** and among this many before it. */
  leadUp: [1, 1, 3, 10],
  isDoubled: 0.5,
};

/** A session's network. */
const NETWORK = {
  /** Extra ticks in transit: a room, a country, an ocean. */
  latency: [0, 0, 1, 2, 4],
  /** Few faults leave the netcode its usual paths, and many keep it in recovery. */
  faultCount: [0, 1, 2, 3, 4, 6, 8, 12],
};

export const drawOutline = (dice: Dice) => drawFrom(MATCH, dice);
export const drawSurroundings = (dice: Dice) => drawFrom(SURROUNDINGS, dice);
export const drawDamage = (dice: Dice) => drawFrom(DAMAGE, dice);
export const drawConditions = (dice: Dice) => drawFrom(NETWORK, dice);

/** How commands are chosen. */
const MANNER = {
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
export type Odds = Drawn<typeof MANNER> & {
  /** The command types, each as often as its weight. */
  swarm: string[];
  /** Weighs the types of legal moves, which are not known in advance. */
  taste: number;
};

/** A long chain of prerequisites needs every type. */
const ALL_TYPES_RATE = 0.3;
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
  const drawn = drawFrom(MANNER, dice);
  const types = typesOf(subject);
  const swarm = dice.chance(ALL_TYPES_RATE) ? types : swarmOf(types, dice);
  return { ...drawn, swarm, taste: dice.between(0, 0xffff) };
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
