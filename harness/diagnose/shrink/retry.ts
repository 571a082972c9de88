// In a deep match, taking out a command breaks those after it: ids that are counted up shift, and
// money comes later. A refused command changes nothing, so one play can try all of that for free.
import { mapLeaves } from '../../contract/map-leaves.js';
import { byTick, type TimedCommand, type Trial } from '../../contract/scenario.js';
import { isInput, tableOf } from '../../contract/subject.js';
import type { Executor } from '../../play/executor.js';
import { refusedIn } from '../../play/referee.js';
import type { ListView } from './trials.js';

/** A command is tried this many more times, within this share of the match's length. */
const RETRIES = { count: 12, share: 0.5 };
/** Ids shift by about as many as the commands that went. Each further one costs two readings a try. */
const ID_SHIFT_MAX = 8;
/** Smaller numbers are choices and counts. */
const ID_MIN = 12;

/** The command, then the command with one of its larger whole numbers a little lower. */
function variantsOf({ loaded }: Executor, command: TimedCommand, shiftMax: number): TimedCommand[] {
  const arbitrary = tableOf(loaded.subject, 'commands')[command.type];
  const slots = new Set<string>();
  mapLeaves(command.args, (leaf, slot) => {
    if (Number.isInteger(leaf) && (leaf as number) >= ID_MIN) slots.add(slot);
    return leaf;
  });
  const variants = [command];
  for (let shift = 1; shift <= shiftMax; shift++) {
    for (const shifted of slots) {
      const args = mapLeaves(command.args, (leaf, slot) =>
        slot === shifted && typeof leaf === 'number' ? leaf - shift : leaf,
      );
      if (arbitrary.canShrinkWithoutContext(args)) variants.push({ ...command, args });
    }
  }
  return variants;
}

/**
 * The trial with each command of a list in the first form, and on the first tick, in which it acts.
 * Undefined if the last one never does, since the failure then hardly follows.
 *
 * @param direct The types that act at once. Others are left as they are.
 */
export async function withRetries(
  executor: Executor,
  trial: Trial,
  list: ListView,
  direct: ReadonlySet<string>,
  removed: number,
): Promise<Trial | undefined> {
  const match = list.matchIn(trial);
  const stride = Math.ceil((RETRIES.share * match.ticks) / RETRIES.count);
  const mayRetry = (one: TimedCommand) =>
    direct.has(one.type) && !isInput(executor.loaded.subject, one);
  const tries = match.commands.flatMap((command, group): TimedCommand | TimedCommand[] => {
    if (!mayRetry(command)) return command;
    const variants = variantsOf(executor, command, Math.min(ID_SHIFT_MAX, 2 + removed));
    return Array.from({ length: 1 + RETRIES.count }, (_, retry) =>
      variants.map((variant) => ({ ...variant, group, tick: command.tick + retry * stride })),
    ).flat();
  });
  const last = match.commands.findLastIndex(mayRetry);
  if (last < 0) return trial;
  const end = match.commands[last].tick + RETRIES.count * stride;
  const refused = await refusedIn(executor, trial, {
    ...match,
    ticks: end,
    commands: tries.sort(byTick),
  });
  const acting = tries.filter((command) => command.group === undefined || !refused.has(command));
  const lastActing = acting.find(({ group }) => group === last);
  if (lastActing === undefined) return undefined;
  const ticks = match.ticks + lastActing.tick - match.commands[last].tick;
  const commands = acting
    .filter(({ tick }) => tick <= ticks)
    .map(({ group, ...command }) => command);
  return list.with(trial, commands, ticks);
}
