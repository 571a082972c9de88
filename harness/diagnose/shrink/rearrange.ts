// In a long chain of prerequisites, no command can simply go: each is needed as the others stand. But
// given more time, or with its neighbour changed, one often can.

import { Dice } from '../../contract/dice.js';
import { byTick, type TimedCommand, type Trial } from '../../contract/scenario.js';
import { tableOf, ticksOf } from '../../contract/subject.js';
import { removeFromScenario } from './remove-parts.js';
import { cutTailLoosely, packTicks } from './shorten-time.js';
import { isFields } from './shrink-value.js';
import type { Shrinker } from './shrinker.js';
import { shareOutLabel } from './simplify-labels.js';
import { widenPlan } from './simplify-values.js';
import { planTicks } from './trials.js';

/** Shorter cases are left to the search among new scenarios. */
const COMMANDS_MIN = 5;
/** The commands are spread over this share of the match, which leaves time for what they set off. */
const SPREAD_SHARES = [0.9, 0.6, 0.3];
/** Few things that a command sets off take longer, and each tick must be played. */
const GAP_TICKS_MAX = 100;
/** How far a command is moved, as a share of the match. Small moves mostly keep the failure. */
const SHIFT_SHARES = [0.01, 0.03, 0.1, 0.3];
/** The walk does without a made thing once in this many steps, as that seldom works. */
const STEPS_PER_ROUND = 10;
/** The walk ends when it has dropped nothing in so many steps. */
const FRUITLESS_MOVES_PER_COMMAND = 30;
/** A long case would else use up the whole budget. */
const FRUITLESS_MOVES_MAX = 1200;

/** Gives every command more time to take effect, and sees which are then not needed. */
async function spreadOut(shrinker: Shrinker): Promise<void> {
  const ticks = Math.max(shrinker.scenario.ticks, ticksOf(shrinker.executor.loaded.subject));
  for (let count = Infinity; shrinker.scenario.commands.length < count; ) {
    const trial = shrinker.best;
    const { commands } = trial.scenario;
    count = commands.length;
    const last = commands.at(-1)?.tick ?? 0;
    // A plan's ticks are aimed at something that happens then, so the commands stay before them.
    const aim = Math.min(ticks, ...planTicks(trial.plan).filter((tick) => tick >= last));
    const timings = SPREAD_SHARES.flatMap((share) => {
      const end = Math.max(last, Math.floor(share * Math.min(aim, GAP_TICKS_MAX * count)));
      return [
        (_: number, place: number) => 1 + Math.floor((place * (end - 1)) / (count - 1)),
        (tick: number, place: number) => tick + Math.floor((place * (end - last)) / (count - 1)),
      ];
    });
    for (const timing of count > 1 ? timings : []) {
      const spread = commands.map((command, place) => ({
        ...command,
        tick: timing(command.tick, place),
      }));
      if (await shrinker.attemptScenario({ commands: spread, ticks })) break;
    }
    await removeFromScenario(shrinker, 'commands', 1);
  }
}

/** The commands with one small change that keeps their number. */
function stirred(shrinker: Shrinker, commands: TimedCommand[], dice: Dice): TimedCommand[] {
  const at = dice.between(0, commands.length - 1);
  const command = commands[at];
  const other = dice.pick(commands.filter(({ type }) => type === command.type));
  const reach = Math.ceil(shrinker.scenario.ticks * dice.pick(SHIFT_SHARES));
  const shift = dice.between(-reach, reach);
  const moved = (one: TimedCommand) => ({ ...one, tick: Math.max(1, one.tick + shift) });
  const way = dice.pick(['move', 'move', 'delay', 'borrow', 'borrow']);
  if (way === 'move') return commands.with(at, moved(command));
  if (way === 'delay') return commands.map((one, place) => (place < at ? one : moved(one)));

  const { subject, labels } = shrinker.executor.loaded;
  const key = isFields(command.args) ? dice.pick(Object.keys(command.args)) : undefined;
  const isMixed = key !== undefined && isFields(other.args) && key in other.args;
  const args = isMixed ? { ...Object(command.args), [key]: Object(other.args)[key] } : other.args;
  const makesLabels = labels.mentions('commands', command).some(({ role }) => role !== 'ref');
  const isValid =
    subject.legalCommands ||
    tableOf(subject, 'commands')[command.type].canShrinkWithoutContext(args);
  return isValid && !makesLabels
    ? commands.with(at, { ...command, args })
    : commands.with(at, moved(command));
}

/** One step of the walk. */
function stepFrom(shrinker: Shrinker, dice: Dice): Partial<Trial> {
  const before = shrinker.scenario.commands;
  // Moves that undo each other, as a step there and back or a turn of each player, go in pairs.
  const way = dice.pick(['stir', 'stir', 'drop', 'drop two', 'drop and stir']);
  const at = dice.between(0, before.length - 1);
  let commands = way === 'stir' ? before : before.toSpliced(at, 1);
  if (way === 'drop two')
    commands = commands.toSpliced(at + dice.pick([0, 0, 1, 2, dice.between(0, 12)]), 1);
  if (way.endsWith('stir')) commands = stirred(shrinker, commands, dice);
  if (shrinker.executor.loaded.subject.legalCommands && dice.chance(0.5)) {
    // A move that the change has made illegal is then replaced, and does not take the rest with it.
    const orElse = { taste: 0, draw: dice.between(0, 0xffff) };
    commands = commands.map((command) => ({ ...command, orElse }));
  }
  return { scenario: { ...shrinker.scenario, commands: commands.toSorted(byTick) } };
}

/** A random walk among scenarios that fail in the same way, which drops a command wherever it can. */
async function wander(shrinker: Shrinker): Promise<void> {
  const dice = new Dice('wander');
  for (let fruitless = 0; shrinker.maySearch; ) {
    const count = shrinker.scenario.commands.length;
    const patience = Math.min(FRUITLESS_MOVES_MAX, FRUITLESS_MOVES_PER_COMMAND * count);
    if (count < COMMANDS_MIN || fruitless > patience) return;
    const steps = Array.from({ length: STEPS_PER_ROUND }, () => stepFrom(shrinker, dice));
    const taken = (await shrinker.firstOf(steps)) + 1 || STEPS_PER_ROUND;
    if (dice.chance(taken / STEPS_PER_ROUND)) await shareOutLabel(shrinker, dice);
    fruitless = shrinker.scenario.commands.length < count ? 0 : fruitless + taken;
  }
}

export async function rearrange(shrinker: Shrinker): Promise<void> {
  if (shrinker.scenario.commands.length < COMMANDS_MIN || !shrinker.maySearch) return;
  await shrinker.detour(async (walker) => {
    // Where the commands need no time at all, more of it will not help.
    if (!(await packTicks(walker))) {
      await widenPlan(walker);
      await spreadOut(walker);
    }
    await cutTailLoosely(walker);
    await wander(walker);
  });
}
