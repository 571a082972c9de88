import { isProcessDifference } from '../../contract/differences.js';
import { type Trial, withScenario } from '../../contract/scenario.js';
import { isInCall } from '../../play/failure.js';
import { refusedIn } from '../../play/referee.js';
import { withRetries } from './retry.js';
import type { Mend, Shrinker } from './shrinker.js';
import { commandLists, type ListView } from './trials.js';

/** Keeps the first of these lists that will do, and gives its place or −1. */
type FirstOf<Item> = (lists: Iterable<Item[]>) => Promise<number>;

/** Below this, trying each command costs no more than trying them by kinds. */
const COMMANDS_WORTH_GROUPING = 8;
/** Twice a usual match. */
const DEEP_TICKS = 600;
/** Each command may be tried a hundred times in a play. */
const RETRIED_MAX = 200;

/**
 * Removes as much of a list as it can, in ever smaller chunks from the end.
 *
 * @param current The list as it now is, since one removal can take others with it.
 */
export async function removeChunks<Item>(
  current: () => readonly Item[],
  firstOf: FirstOf<Item>,
  largest = current().length,
): Promise<void> {
  for (let size = largest; size > 0; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let end = current().length; end > 0; ) {
      const list = current();
      const shorter = function* (last: number) {
        for (let at = last; at > 0; at -= size)
          yield list.toSpliced(Math.max(0, at - size), Math.min(size, at));
      };
      const place = await firstOf(shorter(end));
      end = place < 0 ? 0 : Math.min(end - (place + 1) * size, current().length);
    }
  }
}

/** Removes items from a list in the best trial. */
function removeFrom<Item>(
  shrinker: Shrinker,
  current: (trial: Trial) => readonly Item[],
  keeping: (trial: Trial, items: Item[]) => Trial,
  largest?: number,
  mend?: Mend,
): Promise<void> {
  const trials = function* (lists: Iterable<Item[]>) {
    for (const items of lists) {
      const { scenario } = keeping(shrinker.best, items);
      yield { scenario };
    }
  };
  return removeChunks(
    () => current(shrinker.best),
    (lists) => shrinker.firstOf(trials(lists), mend),
    largest,
  );
}

export function removeFromScenario(
  shrinker: Shrinker,
  key: 'history' | 'differences' | 'delays' | 'commands' | 'network',
  largest?: number,
): Promise<void> {
  const keeping = (trial: Trial, items: unknown[]) => withScenario(trial, { [key]: items });
  return removeFrom<unknown>(shrinker, ({ scenario }) => scenario[key] ?? [], keeping, largest);
}

/**
 * A game refuses most generated commands. One play finds them all, where cutting would take hundreds.
 * Gives the types that act at once.
 */
async function removeRefused(shrinker: Shrinker, list: ListView): Promise<Set<string>> {
  const { best, executor } = shrinker;
  const commands = list.get(best);
  const refused = await refusedIn(executor, best, list.matchIn(best));
  const acting = commands.filter((command) => !refused.has(command));
  // A type that never acts at once may be one that acts later.
  const direct = new Set(acting.map(({ type }) => type));
  const queued = commands.filter((command) => !refused.has(command) || !direct.has(command.type));
  await shrinker.firstOf(
    [acting, queued].map((kept) => ({ scenario: list.with(best, kept).scenario })),
  );
  return direct;
}

export async function removeCommands(shrinker: Shrinker): Promise<void> {
  for (const list of commandLists(shrinker.scenario)) {
    const count = () => list.get(shrinker.best).length;
    const isMany = count() >= COMMANDS_WORTH_GROUPING;
    const { legalCommands, session } = shrinker.executor.loaded.subject;
    // A session's commands go to its netcode, and never act at once.
    const mayBeRefused = isMany && list.table === 'commands' && !legalCommands && !session;
    const direct = mayBeRefused ? await removeRefused(shrinker, list) : new Set<string>();
    // Most types have no part in a failure, and they are spread all over the list.
    if (count() >= COMMANDS_WORTH_GROUPING) {
      await removeFrom(
        shrinker,
        (trial) => [...new Set(list.get(trial).map(({ type }) => type))],
        (trial, types) =>
          list.with(
            trial,
            list.get(trial).filter(({ type }) => types.includes(type)),
          ),
      );
    }
    // Only the commands of a match that the search has taken far lean on each other so.
    if (
      direct.size > 0 &&
      list.matchIn(shrinker.best).ticks > DEEP_TICKS &&
      count() <= RETRIED_MAX
    ) {
      const mend: Mend = (executor, trial) =>
        withRetries(executor, trial, list, direct, count() - list.get(trial).length);
      await removeFrom(shrinker, list.get, list.with, undefined, mend);
    } else {
      await removeFrom(shrinker, list.get, list.with);
    }
  }
}

/** A missed command may only undo an earlier one, and then missing that one will do as well. */
export async function removeFaultyCommand(shrinker: Shrinker): Promise<void> {
  const { scenario } = shrinker;
  const place = scenario.commands.findIndex(({ fault }) => fault !== undefined);
  if (place < 0 || scenario.commands.length >= COMMANDS_WORTH_GROUPING) return;
  const { fault } = scenario.commands[place];
  const rest = scenario.commands.toSpliced(place, 1);
  const heirs = rest.map((command, at) => rest.with(at, { ...command, fault }));
  await shrinker.firstOf(heirs.map((commands) => ({ scenario: { ...scenario, commands } })));
}

/** Turns off every difference that the failure does not need, and the other engine too. */
export async function removeDifferences(shrinker: Shrinker): Promise<void> {
  const keeping = (isKept: (difference: string) => boolean) =>
    shrinker.attemptScenario({ differences: shrinker.scenario.differences.filter(isKept) });
  // The removal of one that replaces built-ins costs a new process, so likely guesses come first.
  const { outcome, failure } = shrinker;
  // A peer that hung or died has told nothing of what it met.
  if (outcome && (!isInCall(failure) || failure.peerError?.trace !== undefined))
    await keeping((difference) => outcome.effects.has(difference));
  // An earlier match also moves a generator or a clock on, and then the call is the better answer.
  await keeping((difference) => difference !== 'history');
  await keeping((difference) => !isProcessDifference(difference));
  await removeFromScenario(shrinker, 'differences');
  await shrinker.attempt({ engine: undefined });
  await removeFromScenario(shrinker, 'history');
}
