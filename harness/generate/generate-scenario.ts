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
import { delaysOf, drawNetwork, withPeers } from './network.js';
import {
  drawConditions,
  drawDamage,
  drawOdds,
  drawOutline,
  drawSurroundings,
  swarmOf,
} from './odds.js';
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

/** Usual displays, a tight loop and a stall. The other frames take any time up to a tenth of a second. */
const FRAMES = { seconds: [1 / 30, 1 / 60, 1 / 144, 0.001, 0.25], usualRate: 0.7 };
/** The frames after one tick, from a slow machine's to a fast display's. */
const FRAME_COUNTS = [0, 1, 1, 2, 4];
/** Enough for a game's first commands to act. */
const SHORT_TICKS = 60;
/** The counts of commands in a short match are for this length, and grow with a longer one. */
const USUAL_TICKS = 300;
/** A quiet match has a few commands at its very start. */
const QUIET = { share: 0.02, countMax: 15 };
/** Most state is in flight on these ticks after a command, so that is where one-sided ones mostly go. */
const AIMED = { rate: 0.6, ticksAfter: [0, 0, 1, 2, 5] };
/** The least and the greatest seed break generators, as a state of all zeros does. */
const EDGE_SEEDS = { rate: 0.02, seeds: [0, 0xffffffff] };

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
  const seed = dice.chance(EDGE_SEEDS.rate)
    ? dice.pick(EDGE_SEEDS.seeds)
    : dice.between(1, 0xffffffff);
  const setup = subject.setup && dice.draw(subject.setup, 'setup');
  return { seed, setup, mode, inputs: restingInputs(subject) };
}

type Outline = ReturnType<typeof drawOutline>;

/** A match is short, or dense for its whole length, or quiet for nearly all of it. */
function shapeOf(
  { isShort, isFirst, limits }: Recipe,
  ticksMax: number,
  outline: Outline,
  dice: Dice,
) {
  const shape = (ticks: number, busyShare: number, count: number) => ({
    ticks,
    lastBusyTick: Math.ceil(ticks * busyShare),
    count,
  });
  if (isFirst) return shape(Math.min(ticksMax, SHORT_TICKS), 0.5, 24);
  if (!isShort && !limits) {
    if (outline.isDense) return shape(ticksMax, 1, Math.ceil(ticksMax * outline.density));
    if (outline.isQuiet) return shape(ticksMax, QUIET.share, dice.between(2, QUIET.countMax));
  }
  const longest = Math.ceil(ticksMax * outline.lengthShare);
  const ticks = outline.isCut ? dice.between(Math.ceil(longest / 2), longest) : longest;
  const scale = isShort ? 1 : Math.max(1, ticks / USUAL_TICKS);
  const count = limits
    ? dice.between(1, limits.commandsMax)
    : dice.between(2, Math.ceil(scale * outline.countMax));
  return shape(ticks, outline.busyShare, count);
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
  const outline = drawOutline(dice);
  const chooser = new Chooser(subject, labels, dice, odds);
  const moves: WrittenCommand[] = [];
  if (subject.legalCommands) {
    // A turn-based game is played from its start, with at most one move a tick.
    const { limits } = recipe;
    const ticks = limits
      ? dice.between(1, limits.commandsMax)
      : Math.ceil(ticksMax * outline.turnShare);
    for (let tick = 1; tick <= ticks; tick++)
      if (limits || dice.chance(odds.moveRate)) moves.push(...chooser.move(tick, moves));
    const commands = [...chooser.inputChanges(0, ticks), ...moves].sort(byTick);
    return { ...start, ticks, commands: commands.map(plainCommand) };
  }
  const { ticks, lastBusyTick, count } = shapeOf(recipe, ticksMax, outline, dice);
  const types = Object.keys(tableOf(subject, 'commands'));
  odds.swarm = [...(recipe.limits?.types ?? (recipe.isFirst ? types : swarmOf(types, dice)))];
  if (recipe.isFirst || !outline.mayRepeat) odds.repeatRate = odds.reuseRate = 0;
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
      aims.length > 0 && dice.chance(AIMED.rate)
        ? dice.pick(aims) + dice.pick(AIMED.ticksAfter)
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
  const damage = drawDamage(dice);
  const types = hasRoles || damage.isOwnFault ? Object.keys(subject.faults ?? {}) : [];
  const count = hasRoles ? damage.protocolFaults : 1;
  const given = { match: scenario, notableTicks };
  const faults = generateOneSided(source, given, 'faults', types, count, dice);
  if (hasRoles || faults.length > 0 || commands.length === 0) return { ...scenario, faults };

  const aim = notableTicks.length > 0 && damage.isAimed ? dice.pick(notableTicks) : undefined;
  const leading = commands.filter(({ tick }) => tick <= (aim ?? 0)).slice(-damage.leadUp);
  const command = dice.pick(leading.length > 0 ? leading : commands);
  const fault = damage.isDoubled && !isInput(subject, command) ? 'doubled' : 'missed';
  return { ...scenario, commands: commands.with(commands.indexOf(command), { ...command, fault }) };
}

function generateLocalPlayers({ players = 2 }: Subject, dice: Dice): Scenario['localPlayers'] {
  if (players === 2) return undefined;
  const first = dice.between(0, players - 1);
  return [first, (first + dice.between(1, players - 1)) % players];
}

function generateFrames(period: number, dice: Dice): number[][] {
  const seconds = () =>
    dice.chance(FRAMES.usualRate) ? dice.pick(FRAMES.seconds) : dice.between(1, 100) / 1000;
  return times(period, () => times(dice.pick(FRAME_COUNTS), seconds));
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
  const { latency, faultCount } = drawConditions(dice);
  const scenario = { ...seated(plain), delays: given.delays ?? delaysOf(session, latency) };
  const types = plain.differences.filter(isNetworkFault);
  const network = given.network ?? drawNetwork(session, scenario, types, faultCount, dice);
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
  const odds = drawSurroundings(dice);
  const types = swarmOf(localTypes, dice);
  const localCommands = generateOneSided(
    source,
    given,
    'localCommands',
    types,
    odds.localCount,
    dice,
  );

  const earlierTicks = Math.min(ticksOf(subject), odds.isEarlierWhole ? Infinity : SHORT_TICKS);
  const history = times(has('history') ? odds.earlierCount : 0, () => {
    if (earlierMatches) return dice.pick(earlierMatches);
    const earlier = generateMatch(source, { ...recipe, isShort: true }, dice, earlierTicks);
    return odds.sharesSeed ? { ...earlier, seed: match.seed } : earlier;
  }).map((earlier, index) => ({ ...earlier, stream: index + 1 }));
  const delayCount = recipe.hasRoles && odds.delayMax > 0 ? odds.delayPeriod : 0;

  const scenario: Scenario = {
    ...match,
    differences: [...recipe.differences],
    environment: recipe.environment ?? {},
    localCommands,
    localPlayers: generateLocalPlayers(subject, dice),
    notableTicks: given.notableTicks,
    frames: odds.isHidden ? [[]] : generateFrames(odds.framePeriod, dice),
    history,
    faults: [],
    delays: times(delayCount, () => dice.between(0, odds.delayMax)),
  };
  return withoutUnusedParts(subject.session ? asSession(subject, scenario, match, dice) : scenario);
}
