import type * as fc from 'fast-check';
import { Dice, simplestOf } from '../contract/dice.js';
import type { Difference, EnvironmentSettings } from '../contract/differences.js';
import type { MatchScript, Scenario, TimedCommand } from '../contract/scenario.js';
import type { Subject } from '../contract/subject.js';
import { isInput, tableOf, ticksOf } from '../contract/subject.js';
import { mapValues } from '../contract/tagged-json.js';
import type { LoadedSubject } from '../load/load-subject.js';
import { CommandWriter, plainCommand, withLabels } from './command-writer.js';
import { withoutUnusedParts } from './without-unused-parts.js';

/** What a scenario is to have. The dice decide the rest. */
export interface Recipe {
  differences: readonly string[];
  environment?: Partial<EnvironmentSettings>;
  mode?: string;
  /** The simulation's methods, which say whether it needs delays and which faults suit it. */
  methods?: readonly string[];
  injectsFaults?: boolean;
  /** In a short match, a shallow bug is quick to find and to shrink. A run starts with these. */
  isShort?: boolean;
  /** The very first has every type, so that even a run of one scenario shows whether commands act. */
  isFirst?: boolean;
  /** For the shrinker's search among smaller scenarios. */
  limits?: { types: readonly string[]; commandsMax: number };
}

/** A match that was recorded or found by playing, for a scenario to be built around. */
export interface GivenMatch {
  match: MatchScript;
  notableTicks?: number[];
  /** Matches that may serve as its history. */
  earlier?: readonly MatchScript[];
}

type Source = Pick<LoadedSubject, 'subject' | 'labels'>;

const FRAME_SECONDS = [1 / 30, 1 / 60, 1 / 144, 0.001, 0.25];
const HISTORY_TICKS_MAX = 60;
/** The counts of commands in a short match are for this length, and grow with a longer one. */
const USUAL_TICKS = 300;
const DENSE_RATE = 0.25;
const QUIET_RATE = 0.1;

const times = <Item>(count: number, make: () => Item) => Array.from({ length: count }, make);
const byTick = (a: TimedCommand, b: TimedCommand) => a.tick - b.tick;

/** This scenario's types, each as often as its weight. Leaving most out lets a few meet often. */
export function swarmOf(types: readonly string[], dice: Dice): string[] {
  const share = dice.pick([3 / types.length, 0.25, 0.5, 1]);
  const chosen = types.filter(() => dice.chance(share));
  if (chosen.length === 0 && types.length > 0) chosen.push(dice.pick(types));
  return chosen.flatMap((type) => times(dice.pick([1, 1, 2, 4, 8]), () => type));
}

/** Rising ticks, with bursts on one tick. */
function commandTicks(count: number, lastBusyTick: number, dice: Dice): number[] {
  const burstRate = dice.pick([0.1, 0.3, 0.7]);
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
    const ticks = Math.min(ticksMax, HISTORY_TICKS_MAX);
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

function generateMatch({ subject, labels }: Source, recipe: Recipe, dice: Dice, ticksMax: number) {
  const start = matchStart(subject, recipe.mode, dice);
  const { ticks, lastBusyTick, count } = shapeOf(recipe, ticksMax, dice);
  const writer = new CommandWriter(subject, labels, dice);
  const types = Object.keys(tableOf(subject, 'commands'));
  const swarm = recipe.limits?.types ?? (recipe.isFirst ? types : swarmOf(types, dice));
  const commands = commandTicks(swarm.length > 0 ? count : 0, lastBusyTick, dice)
    .flatMap((tick) => writer.write(dice.pick(swarm), tick))
    .map(plainCommand);
  const script: MatchScript = { ...start, ticks, commands };
  return { script, writer };
}

function adoptMatch({ subject, labels }: Source, match: MatchScript, dice: Dice) {
  const writer = new CommandWriter(subject, labels, dice);
  for (const command of match.commands) writer.adopt(withLabels(command, labels), command.tick);
  // Each trial marks its own command as faulty.
  return {
    script: { ...match, commands: match.commands.map((command) => ({ ...command })) },
    writer,
  };
}

function generateOneSided(
  list: 'localCommands' | 'faults',
  count: number,
  { script, writer }: ReturnType<typeof generateMatch>,
  types: readonly string[],
  aims: readonly number[],
  dice: Dice,
): TimedCommand[] {
  const commands: TimedCommand[] = [];
  for (let tries = 0; tries < 4 * count && commands.length < count && types.length > 0; tries++) {
    const isAimed = aims.length > 0 && dice.chance(0.6);
    const tick = isAimed
      ? dice.pick(aims) + dice.pick([0, 0, 1, 2, 5])
      : dice.between(1, script.ticks);
    const { command } = writer.tryToWrite(
      list,
      dice.pick(types),
      Math.max(1, Math.min(tick, script.ticks)),
    );
    if (command && command.tick <= script.ticks) commands.push(plainCommand(command));
  }
  return commands.sort(byTick);
}

/** Marks one command as missed or doubled: if there are ticks to aim at, one that led up to them. */
function misapplyOne(
  subject: Subject,
  commands: TimedCommand[],
  notableTicks: number[],
  dice: Dice,
) {
  const aim = notableTicks.length > 0 && dice.chance(0.8) ? dice.pick(notableTicks) : undefined;
  const leading = commands.filter(({ tick }) => aim === undefined || tick <= aim);
  const candidates = aim === undefined ? commands : leading.slice(-dice.pick([1, 1, 3, 10]));
  const command = dice.pick(candidates.length > 0 ? candidates : commands);
  command.fault = isInput(subject, command) ? 'missed' : dice.pick(['missed', 'doubled']);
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

export function generateScenario(
  source: Source,
  recipe: Recipe,
  dice: Dice,
  given?: GivenMatch,
): Scenario {
  const { subject } = source;
  const match = given
    ? adoptMatch(source, given.match, dice)
    : generateMatch(source, recipe, dice, ticksOf(subject));
  const { script } = match;
  const { notableTicks = [], earlier: earlierMatches } = given ?? {};
  const aims = notableTicks.length > 0 ? notableTicks : script.commands.map(({ tick }) => tick);
  const has = (difference: Difference) => recipe.differences.includes(difference);
  const hasRoles = recipe.methods?.includes('send');

  const localTypes = has('local-commands') ? Object.keys(subject.localCommands ?? {}) : [];
  const localCount = dice.between(1, 10);
  const localCommands = generateOneSided(
    'localCommands',
    localCount,
    match,
    swarmOf(localTypes, dice),
    aims,
    dice,
  );

  // A protocol repairs itself and must survive faults in a row. Else one fault is judged alone.
  const faultTypes = recipe.injectsFaults && (hasRoles || dice.chance(0.6)) ? subject.faults : {};
  const faultCount = hasRoles ? dice.between(1, 3) : 1;
  const faults = generateOneSided(
    'faults',
    faultCount,
    match,
    Object.keys(faultTypes ?? {}),
    aims,
    dice,
  );
  if (recipe.injectsFaults && !hasRoles && faults.length === 0 && script.commands.length > 0) {
    misapplyOne(subject, script.commands, notableTicks, dice);
  }

  const earlierTicksMax = Math.min(
    ticksOf(subject),
    dice.chance(0.8) ? HISTORY_TICKS_MAX : Infinity,
  );
  const history = times(has('history') ? dice.pick([1, 1, 2]) : 0, () => {
    if (earlierMatches) return dice.pick(earlierMatches);
    const earlier = generateMatch(
      source,
      { ...recipe, isShort: true },
      dice,
      earlierTicksMax,
    ).script;
    return dice.chance(0.2) ? { ...earlier, seed: script.seed } : earlier;
  }).map((earlier, index) => ({ ...earlier, stream: index + 1 }));
  const delayMax = dice.pick([0, 2, 5, 15]);
  const delayCount = hasRoles && delayMax > 0 ? dice.between(1, 9) : 0;

  return withoutUnusedParts({
    ...script,
    differences: [...recipe.differences],
    environment: recipe.environment ?? {},
    localCommands,
    localPlayers: generateLocalPlayers(subject, dice),
    notableTicks: given?.notableTicks,
    frames: generateFrames(dice),
    history,
    faults,
    delays: times(delayCount, () => dice.between(0, delayMax)),
  });
}
