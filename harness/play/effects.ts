// Commands have an effect if the match played without them has another state on some later tick.
import { type Observation, plainTrial } from '../contract/property.js';
import type { TimedCommand, Trial } from '../contract/scenario.js';
import type { PeerObservation } from '../runtime/protocol.js';
import { wholeDigest } from '../state/compare-classes.js';
import type { Executor } from './executor.js';

/** A trial, with each peer's digest on each tick of its plain play. It is NaN where none was read. */
export interface Played {
  trial: Trial;
  digests: Float64Array[];
  hasFailed: boolean;
}

/** Most effects show at once, so the rest of the match is seldom played. */
const FIRST_LOOK_TICKS = 2;
const LOOK_FACTOR = 8;

/** Every property starts with plain play, so the first observation of each tick is one of that. */
export function playedOf(
  trial: Trial,
  logs: readonly (readonly Observation[])[],
  hasFailed = false,
): Played {
  const digests = logs.map((log) => {
    const byTick = new Float64Array(trial.scenario.ticks + 1).fill(Number.NaN);
    for (const seen of log.toReversed()) byTick[seen.tick] = wholeDigest(seen);
    return byTick;
  });
  return { trial, digests, hasFailed };
}

export async function haveEffect(
  executor: Executor,
  { trial, digests, hasFailed }: Played,
  isLeftOut: (command: TimedCommand) => boolean,
): Promise<boolean> {
  const fromTick = trial.scenario.commands.find(isLeftOut)?.tick;
  if (fromTick === undefined) return false;
  const commands = trial.scenario.commands.filter((command) => !isLeftOut(command));
  const without = plainTrial(trial, { ...trial.scenario, commands, history: [] });
  const { ticks } = without.scenario;
  const isOther = (seen: PeerObservation) =>
    Math.abs(wholeDigest(seen) - digests[seen.peer]?.[seen.tick]) > 0;
  let differs = false;
  const options = { isolation: 'warm', observesFromTick: fromTick, skim: {} } as const;
  const { failure } = await executor.lead(without, options, async (match) => {
    for (let span = FIRST_LOOK_TICKS, tick = 0; tick < ticks && !differs; span *= LOOK_FACTOR) {
      // A stretch is always read at its end, so it ends where the other play was read too.
      tick = Math.min(fromTick + span, ticks);
      while (tick < ticks && Number.isNaN(digests[0][tick])) tick++;
      await match.advanceTo(tick);
      differs = match.players.some(({ observations }) => observations.some(isOther));
    }
  });
  return differs || (failure !== undefined && !hasFailed);
}
