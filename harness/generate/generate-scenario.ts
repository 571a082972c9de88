import type * as fc from 'fast-check';
import { Dice, simplestOf } from '../contract/dice.js';
import type { Difference, EnvironmentSettings } from '../contract/differences.js';
import {
  byTick,
  type MatchScript,
  type Scenario,
  type TimedCommand,
} from '../contract/scenario.js';
import { isNetworkFault, sessionOf } from '../contract/session.js';
import type { Subject } from '../contract/subject.js';
import { isInput, tableOf, ticksOf } from '../contract/subject.js';
import { mapValues } from '../contract/tagged-json.js';
import type { LoadedSubject } from '../load/load-subject.js';
import { Chooser } from './chooser.js';
import { plainCommand, type WrittenCommand, withLabels } from './command-writer.js';
import { drawLatency, drawNetwork, withPeers } from './network.js';
import { drawOdds, swarmOf } from './odds.js';
import { withoutUnusedParts } from './without-unused-parts.js';

/** What a scenario is to have. The dice decide the rest. */
export interface Recipe {
  differences: readonly string[];
  environment?: Partial<EnvironmentSettings>;
  mode?: string;
  /** Whether the peers exchange messages, which get delays and have faults of their own. */
  hasRoles?: boolean;
  /** In a short match, a shallow bug is quick to find and to shrink. A run starts with these. */
  isShort?: boolean;
  /** The very first has every type, so that even a run of one scenario shows whether commands act. */
  isFirst?: boolean;
  /** For the shrinker's search among smaller scenarios. */
  limits?: { types: readonly string[]; commandsMax: number };
}

/** A match that was recorded or found by playing, for a scenario to be built around. */
export interface GivenMatch {
  /** A session may come with its network too. */
  match: MatchScript & Partial<Pick<Scenario, 'delays' | 'network'>>;
  notableTicks?: number[];
  /** Matches that may serve as its history. */
  earlier?: readonly MatchScript[];
}

type Source = Pick<LoadedSubject, 'subject' | 'labels'>;

/** Usual displays, a tight loop and a stall. */
const FRAME_SECONDS = [1 / 30, 1 / 60, 1 / 144, 0.001, 0.25];
/** Most module state is left by a match's first commands. */
const SHORT_TICKS = 60;
/** The counts of commands in a short match are for this length, and grow with a longer one. */
const USUAL_TICKS = 300;
/** Dense matches fill pools and queues, and cost the most. */
const DENSE_RATE = 0.25;
/** Quiet ones give values the time to decay. */
const QUIET_RATE = 0.1;
/** Most state is in flight just after a command, so that is where one-sided ones mostly go. */
const AIMED_RATE = 0.6;

/** The rest miss or double a command, which every game can do. */
const OWN_FAULT_RATE = 0.6;
/** A blind match has few commands, and can seldom spare them for repeats. */
const REPEATING_RATE = 0.2;

const times = <Item>(count: number, make: () => Item) => Array.from({ length: count }, make);

/** Rising ticks, with bursts on one tick. */
function commandTicks(count: number, lastBusyTick: number, burstRate: number, dice: Dice) {
  let tick = dice.between(1, lastBusyTick);
  return times(count, () => {
    if (!dice.chance(burstRate)) tick = dice.between(1, lastBusyTick);
    return tick;
  }).sort((a, b) => a - b);
}

const restingValues = new WeakMap<object, Record<string, unknown>>();

/** What the inputs hold until they are first changed: the simplest value of each. */
export function restingInputs({ inputs }: Subject): Record<string, unknown> | undefined {
  if (inputs === undefined) return undefined;
  const resting = (input: unknown) => {
    const arbitrary = input as fc.Arbitrary<unknown>;
    return simplestOf(arbitrary, arbitrary.generate(new Dice('input').random, undefined));
  };
  if (!restingValues.has(inputs)) restingValues.set(inputs, mapValues(inputs, resting));
  return restingValues.get(inputs);
}

/** All that is settled before a match's first tick. */
export function matchStart(subject: Subject, mode: string | undefined, dice: Dice) {
  const seed = dice.chance(0.02) ? dice.pick([0, 0xffffffff]) : dice.between(1, 0xffffffff);
  const setup = subject.setup && dice.draw(subject.setup, 'setup');
  return { seed, setup, mode, inputs: restingInputs(subject) };
}

/** A match is short, or dense for its whole length, or quiet for nearly all of it. */
function shapeOf({ isShort, isFirst, limits }: Recipe, ticksMax: number, dice: Dice) {
  if (isFirst) {
    const ticks = Math.min(ticksMax, SHORT_TICKS);
    return { ticks, lastBusyTick: Math.ceil(ticks / 2), count: 24 };
  }
  const kind = isShort || limits ? 1 : dice.fraction();
  if (kind < DENSE_RATE) {
    const count = Math.ceil(ticksMax * dice.pick([0.1, 0.25, 0.5, 1]));
    return { ticks: ticksMax, lastBusyTick: ticksMax, count };
  }
  if (kind < DENSE_RATE + QUIET_RATE) {
    return { ticks: ticksMax, lastBusyTick: Math.ceil(ticksMax / 50), count: dice.between(2, 15) };
  }
  const longest = Math.ceil(ticksMax * dice.pick([0.15, 0.35, 0.6, 1]));
  const ticks = dice.chance(0.5) ? longest : dice.between(Math.ceil(longest / 2), longest);
  const scale = isShort ? 1 : Math.max(1, ticks / USUAL_TICKS);
  const count = limits
    ? dice.between(1, limits.commandsMax)
    : dice.between(2, Math.ceil(scale * dice.pick([6, 15, 30, 30, 60])));
  return { ticks, lastBusyTick: Math.ceil(ticks * dice.pick([0.05, 0.2, 0.5, 0.8, 1])), count };
}

/** Turn-based games are played from their start, at most one move a tick, and mostly to their end. */
function turnsOf({ limits }: Recipe, ticksMax: number, rate: number, dice: Dice) {
  const share = dice.pick([0.1, 0.3, 1, 1]);
  const ticks = limits ? dice.between(1, limits.commandsMax) : Math.ceil(ticksMax * share);
  const all = Array.from({ length: ticks }, (_, at) => at + 1);
  return { ticks, moveTicks: all.filter(() => limits || dice.chance(rate)) };
}

/** With `legalCommands`, its moves are only choices until it has been played out. */
function generateMatch(
  { subject, labels }: Source,
  recipe: Recipe,
  dice: Dice,
  ticksMax = ticksOf(subject),
): MatchScript {
  const start = matchStart(subject, recipe.mode, dice);
  const odds = drawOdds(subject, dice);
  const chooser = new Chooser(subject, labels, dice, odds);
  const moves: WrittenCommand[] = [];
  if (subject.legalCommands) {
    const { ticks, moveTicks } = turnsOf(recipe, ticksMax, odds.moveRate, dice);
    for (const tick of moveTicks) moves.push(...chooser.move(tick, moves));
    const commands = [...chooser.inputChanges(0, ticks), ...moves].sort(byTick);
    return { ...start, ticks, commands: commands.map(plainCommand) };
  }
  const { ticks, lastBusyTick, count } = shapeOf(recipe, ticksMax, dice);
  const types = Object.keys(tableOf(subject, 'commands'));
  odds.swarm = [...(recipe.limits?.types ?? (recipe.isFirst ? types : swarmOf(types, dice)))];
  if (recipe.isFirst || !dice.chance(REPEATING_RATE)) odds.repeatRate = odds.reuseRate = 0;
  for (const tick of commandTicks(count, lastBusyTick, odds.burstRate, dice))
    moves.push(...chooser.move(tick, moves));
  return { ...start, ticks, commands: moves.map(plainCommand) };
}

/** A writer that knows the labels which a match has made. */
function writerAfter({ subject, labels }: Source, { commands }: MatchScript, dice: Dice) {
  const { writer } = new Chooser(subject, labels, dice, drawOdds(subject, dice));
  for (const command of commands) writer.adopt(withLabels(command, labels), command.tick);
  return writer;
}

function generateOneSided(
  source: Source,
  { match, notableTicks = [] }: GivenMatch,
  list: 'localCommands' | 'faults',
  types: readonly string[],
  count: number,
  dice: Dice,
): TimedCommand[] {
  if (types.length === 0 || match.ticks === 0) return [];
  const writer = writerAfter(source, match, dice);
  const aims = notableTicks.length > 0 ? notableTicks : match.commands.map(({ tick }) => tick);
  const commands: TimedCommand[] = [];
  // One that has nothing to name on its tick is not written.
  for (let tries = 0; tries < 4 * count && commands.length < count; tries++) {
    const tick =
      aims.length > 0 && dice.chance(AIMED_RATE)
        ? dice.pick(aims) + dice.pick([0, 0, 1, 2, 5])
        : dice.between(1, match.ticks);
    const inMatch = Math.max(1, Math.min(tick, match.ticks));
    const { command } = writer.tryToWrite(list, dice.pick(types), inMatch);
    if (command) commands.push(plainCommand(command));
  }
  return commands.sort(byTick);
}

/** The scenario with the subject's own faults, or else with one command missed or doubled. */
export function withFaults(source: Source, scenario: Scenario, hasRoles: boolean, dice: Dice) {
  const { subject } = source;
  const { commands, notableTicks = [] } = scenario;
  // A protocol repairs itself and must survive faults in a row. Else one fault is judged alone.
  const types = hasRoles || dice.chance(OWN_FAULT_RATE) ? Object.keys(subject.faults ?? {}) : [];
  const count = hasRoles ? dice.between(1, 3) : 1;
  const given = { match: scenario, notableTicks };
  const faults = generateOneSided(source, given, 'faults', types, count, dice);
  if (hasRoles || faults.length > 0 || commands.length === 0) return { ...scenario, faults };

  // Where there are ticks to aim at, it is mostly one of the commands that led up to them.
  const aim = notableTicks.length > 0 && dice.chance(0.8) ? dice.pick(notableTicks) : undefined;
  const leading = commands
    .filter(({ tick }) => tick <= (aim ?? 0))
    .slice(-dice.pick([1, 1, 3, 10]));
  const command = dice.pick(leading.length > 0 ? leading : commands);
  const fault = isInput(subject, command) ? 'missed' : dice.pick(['missed', 'doubled'] as const);
  return { ...scenario, commands: commands.with(commands.indexOf(command), { ...command, fault }) };
}

function generateLocalPlayers({ players = 2 }: Subject, dice: Dice): Scenario['localPlayers'] {
  if (players === 2) return undefined;
  const first = dice.between(0, players - 1);
  return [first, (first + dice.between(1, players - 1)) % players];
}

function generateFrames(dice: Dice): number[][] {
  if (dice.chance(0.15)) return [[]];
  const seconds = () => (dice.chance(0.7) ? dice.pick(FRAME_SECONDS) : dice.between(1, 100) / 1000);
  return times(dice.between(1, 7), () => times(dice.pick([0, 1, 1, 2, 4]), seconds));
}

/** The scenario as a session, with whatever the given match does not say of that. */
function asSession(
  subject: Subject,
  plain: Scenario,
  given: GivenMatch['match'],
  dice: Dice,
): Scenario {
  const session = sessionOf(subject);
  const seated = <Match extends MatchScript>(match: Match) =>
    match.peers ? match : withPeers(session, match, dice);
  const scenario = { ...seated(plain), delays: given.delays ?? drawLatency(session, dice) };
  const network =
    given.network ?? drawNetwork(session, scenario, plain.differences.filter(isNetworkFault), dice);
  return { ...scenario, network, history: plain.history.map(seated) };
}

/** A match with all that the second machine has beside it, and no faults. */
export function generateScenario(
  source: Source,
  recipe: Recipe,
  dice: Dice,
  given: GivenMatch = { match: generateMatch(source, recipe, dice) },
): Scenario {
  const { subject } = source;
  const { match, earlier: earlierMatches } = given;
  const has = (difference: Difference) => recipe.differences.includes(difference);
  const localTypes = has('local-commands') ? Object.keys(subject.localCommands ?? {}) : [];
  const [types, count] = [swarmOf(localTypes, dice), dice.between(1, 10)];
  const localCommands = generateOneSided(source, given, 'localCommands', types, count, dice);

  const earlierTicks = Math.min(ticksOf(subject), dice.chance(0.8) ? SHORT_TICKS : Infinity);
  const history = times(has('history') ? dice.pick([1, 1, 2]) : 0, () => {
    if (earlierMatches) return dice.pick(earlierMatches);
    const earlier = generateMatch(source, { ...recipe, isShort: true }, dice, earlierTicks);
    // A cache that is keyed by the seed is stale only in a match of the same seed.
    return dice.chance(0.2) ? { ...earlier, seed: match.seed } : earlier;
  }).map((earlier, index) => ({ ...earlier, stream: index + 1 }));
  const delayMax = dice.pick([0, 2, 5, 15]);
  const delayCount = recipe.hasRoles && delayMax > 0 ? dice.between(1, 9) : 0;

  const scenario: Scenario = {
    ...match,
    differences: [...recipe.differences],
    environment: recipe.environment ?? {},
    localCommands,
    localPlayers: generateLocalPlayers(subject, dice),
    notableTicks: given.notableTicks,
    frames: generateFrames(dice),
    history,
    faults: [],
    delays: times(delayCount, () => dice.between(0, delayMax)),
  };
  return withoutUnusedParts(subject.session ? asSession(subject, scenario, match, dice) : scenario);
}
