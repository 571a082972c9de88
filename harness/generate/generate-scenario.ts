import type { Dice } from '../contract/dice.js';
import type { Difference, EnvironmentSettings } from '../contract/differences.js';
import type { MatchScript, Scenario, TimedCommand } from '../contract/scenario.js';
import { ticksOf } from '../contract/subject.js';
import type { LoadedSubject } from '../load/load-subject.js';
import { CommandWriter } from './command-writer.js';
import { withoutUnusedParts } from './without-unused-parts.js';

/** What a scenario is to have. The dice decide the rest. */
export interface Recipe {
  differences: readonly string[];
  environment?: Partial<EnvironmentSettings>;
  mode?: string;
  /** The simulation's methods, which say whether it needs delays and which faults suit it. */
  methods?: readonly string[];
  injectsFaults?: boolean;
  /** For the shrinker's search among smaller scenarios. */
  limits?: { types: readonly string[]; commandsMax: number };
}

type Source = Pick<LoadedSubject, 'subject' | 'labels'>;

const FRAME_SECONDS = [1 / 30, 1 / 60, 1 / 144, 0.001, 0.25];
const HISTORY_TICKS_MAX = 60;

const times = <Item>(count: number, make: () => Item) => Array.from({ length: count }, make);
const byTick = (a: TimedCommand, b: TimedCommand) => a.tick - b.tick;

/** This scenario's types, each as often as its weight. Leaving most out lets a few meet often. */
function swarmOf(types: readonly string[], dice: Dice): string[] {
  const share = dice.pick([3 / types.length, 0.25, 0.5, 1]);
  const chosen = types.filter(() => dice.chance(share));
  if (chosen.length === 0 && types.length > 0) chosen.push(dice.pick(types));
  return chosen.flatMap((type) => times(dice.pick([1, 1, 2, 4, 8]), () => type));
}

/** Rising ticks, with bursts on one tick, and often a long quiet stretch at the end. */
function commandTicks(count: number, ticks: number, dice: Dice): number[] {
  const lastBusyTick = Math.ceil(ticks * dice.pick([0.05, 0.2, 0.5, 0.8, 1]));
  const burstRate = dice.pick([0.1, 0.3, 0.7]);
  let tick = dice.between(1, lastBusyTick);
  return times(count, () => {
    if (!dice.chance(burstRate)) tick = dice.between(1, lastBusyTick);
    return tick;
  }).sort((a, b) => a - b);
}

function generateMatch(source: Source, recipe: Recipe, dice: Dice, ticksMax: number) {
  const { subject, labels } = source;
  const seed = dice.chance(0.02) ? dice.pick([0, 0xffffffff]) : dice.between(1, 0xffffffff);
  const setup = subject.setup && dice.draw(subject.setup, 'setup');
  const longest = Math.ceil(ticksMax * dice.pick([0.15, 0.35, 0.6, 1]));
  const ticks = dice.chance(0.5) ? longest : dice.between(Math.ceil(longest / 2), longest);
  const count = recipe.limits
    ? dice.between(1, recipe.limits.commandsMax)
    : dice.between(2, dice.pick([6, 15, 30, 30, 60]));
  const writer = new CommandWriter(subject, labels, dice);
  const swarm = recipe.limits?.types ?? swarmOf(Object.keys(subject.commands), dice);
  if (swarm.length > 0) {
    for (const tick of commandTicks(count, ticks, dice)) writer.append(dice.pick(swarm), tick);
  }
  const script: MatchScript = { seed, setup, mode: recipe.mode, ticks, commands: writer.commands };
  return { script, writer };
}

function generateOneSided(
  list: 'localCommands' | 'faults',
  count: number,
  { script, writer }: ReturnType<typeof generateMatch>,
  types: readonly string[],
  dice: Dice,
): TimedCommand[] {
  const commands: TimedCommand[] = [];
  for (let tries = 0; tries < 4 * count && commands.length < count && types.length > 0; tries++) {
    const near = script.commands.length > 0 && dice.chance(0.6) && dice.pick(script.commands);
    const tick = near ? near.tick + dice.pick([0, 0, 1, 2, 5]) : dice.between(1, script.ticks);
    const { command } = writer.tryToWrite(list, dice.pick(types), Math.min(tick, script.ticks));
    if (command) commands.push(command);
  }
  return commands.sort(byTick);
}

function generateFrames(dice: Dice): number[][] {
  if (dice.chance(0.15)) return [[]];
  const seconds = () => (dice.chance(0.7) ? dice.pick(FRAME_SECONDS) : dice.between(1, 100) / 1000);
  return times(dice.between(1, 7), () => times(dice.pick([0, 1, 1, 2, 4]), seconds));
}

export function generateScenario(source: Source, recipe: Recipe, dice: Dice): Scenario {
  const { subject } = source;
  const match = generateMatch(source, recipe, dice, ticksOf(subject));
  const { script } = match;
  const has = (difference: Difference) => recipe.differences.includes(difference);
  const hasRoles = recipe.methods?.includes('send');

  const localTypes = has('local-commands') ? Object.keys(subject.localCommands ?? {}) : [];
  const localCount = dice.between(1, 10);
  const localCommands = generateOneSided(
    'localCommands',
    localCount,
    match,
    swarmOf(localTypes, dice),
    dice,
  );

  // A protocol repairs itself and must survive faults in a row. Else one fault is judged alone.
  const faultTypes = recipe.injectsFaults && (hasRoles || dice.chance(0.6)) ? subject.faults : {};
  const faultCount = hasRoles ? dice.between(1, 3) : 1;
  const faults = generateOneSided('faults', faultCount, match, Object.keys(faultTypes ?? {}), dice);
  if (recipe.injectsFaults && !hasRoles && faults.length === 0 && script.commands.length > 0) {
    dice.pick(script.commands).fault = dice.pick(['missed', 'doubled']);
  }

  const earlierTicksMax = Math.min(
    ticksOf(subject),
    dice.chance(0.8) ? HISTORY_TICKS_MAX : Infinity,
  );
  const history = times(has('history') ? dice.pick([1, 1, 2]) : 0, () => {
    const earlier = generateMatch(source, recipe, dice, earlierTicksMax).script;
    return dice.chance(0.2) ? { ...earlier, seed: script.seed } : earlier;
  }).map((earlier, index) => ({ ...earlier, stream: index + 1 }));
  const delayMax = dice.pick([0, 2, 5, 15]);
  const delayCount = hasRoles && delayMax > 0 ? dice.between(1, 9) : 0;

  return withoutUnusedParts({
    ...script,
    differences: [...recipe.differences],
    environment: recipe.environment ?? {},
    localCommands,
    frames: generateFrames(dice),
    history,
    faults,
    delays: times(delayCount, () => dice.between(0, delayMax)),
  });
}
