import type { Executor, PlayOptions } from '../play/executor.js';
import type { Failure, Logs, ObservationPair } from '../play/failure.js';
import type { PeerObservation } from '../runtime/protocol.js';
import { sameState } from '../state/compare-classes.js';
import { diffState } from '../state/diff-state.js';

/** More differences mean that a restore lays its data out anew, and tell nothing. */
const FIELDS_NAMED_MAX = 4;
const CALLS: Record<string, string> = { restore: 'restore', applyRepair: 'repair' };

/** Both sides just after a restore or repair that left no difference in state, the restored one first. */
function equalAfterRestore(logs: Logs, pair: ObservationPair): ObservationPair | undefined {
  if (pair[0].tick !== pair[1].tick) return undefined;
  const before = ({ peer, serial }: PeerObservation) => logs[peer][serial - 1];
  let sides = pair;
  while (sides.every(({ cause }) => cause === 'step')) sides = [before(sides[0]), before(sides[1])];
  const [restored, twin] = Object.hasOwn(CALLS, sides[0].cause) ? sides : sides.toReversed();
  const isEqual = sameState(restored, twin) && restored.tick === twin.tick;
  return Object.hasOwn(CALLS, restored.cause) && isEqual ? [restored, twin] : undefined;
}

/** The fields of the simulation object that differ just after the restore, if they are few. */
async function lostFields(
  executor: Executor,
  { trial, logs }: Failure,
  [restored, twin]: ObservationPair,
  options: PlayOptions,
): Promise<string[]> {
  // The same peer, when it first came by, has the same environment and so fewer other differences.
  const own = logs[restored.peer].find(
    ({ tick, digest, serial }) =>
      tick === twin.tick && digest === twin.digest && serial < restored.serial,
  );
  const sides = [own ?? twin, restored];
  const focus = sides.map(({ peer, serial }) => ({ peer, serial, fields: true }));
  const again = (await executor.play(trial, { ...options, focus })).logs;
  const [expected, actual] = sides.map(
    ({ peer, serial }) => again[peer].at(serial)?.capture?.fields,
  );
  if (!expected || !actual) return [];
  const found = diffState(expected, actual, { exact: trial.exact, countMax: FIELDS_NAMED_MAX + 1 });
  if (found.length > FIELDS_NAMED_MAX) return [];
  return found.map(({ path, values }) => `${path} was ${values[1].text}, not ${values[0].text}`);
}

/**
 * If states were equal after a restore and differ later, the path is a symptom of something that
 * the restore left wrong and that is not in the state. Says so, and names it where it can.
 *
 * @param options Given if the trial may be played once more.
 */
export async function explainRestore(
  executor: Executor,
  failure: Failure,
  options?: PlayOptions,
): Promise<string | undefined> {
  const { between, logs, tick } = failure;
  const pair = between && equalAfterRestore(logs, between);
  if (!pair) return undefined;
  const [{ cause, tick: restoreTick }] = pair;
  const lost = options ? await lostFields(executor, failure, pair, options) : [];
  const symptom = sameState(...between)
    ? `Only hash() shows it, on tick ${tick}.`
    : `The path below, on tick ${tick}, is the first symptom: look at what it is computed from.`;
  return [
    `The ${CALLS[cause]} at tick ${restoreTick} lost something that state() does not show, or failed to reset it.`,
    `State was equal just after it${lost.length > 0 ? ', but these fields of the simulation were not:' : '.'}`,
    ...lost.map((field) => `  ${field}`),
    symptom,
  ].join('\n');
}
