// A command has an effect if the match played without it has another state on some later tick. That
// takes a play for each command, so a sample of them is tried.

import type { Dice } from '../contract/dice.js';
import type { Match, Player } from '../contract/property.js';
import { plainTrial } from '../contract/property.js';
import type { TimedCommand, Trial } from '../contract/scenario.js';
import { hasRoles } from '../contract/simulation.js';
import type { Executor } from '../play/executor.js';
import type { Outcome } from '../play/outcome.js';
import { wholeDigest } from '../state/compare-classes.js';

/** A trial that met no new bug, with each peer's digest on each tick. */
export interface Played {
  trial: Trial;
  digests: Float64Array[];
  hasFailed: boolean;
}

const TRIALS_PER_SAMPLE = 5;
const SAMPLES_PER_TRIAL_MAX = 1;
const SAMPLES_PER_TYPE_MAX = 10;
/** Most effects show at once, so the rest of the match is seldom played. */
const FIRST_LOOK_TICKS = 2;

/** Every property starts with plain play, so the first observation of each tick is one of that. */
export function playedOf(trial: Trial, { logs, failure }: Outcome): Played {
  const digests = logs.map((log) => {
    const byTick = new Float64Array(trial.scenario.ticks + 1).fill(Number.NaN);
    // Earlier matches come before the trial's own, and each starts with `create`.
    const starts = log.flatMap(({ cause }, serial) => (cause === 'create' ? serial : []));
    const first = log[0]?.peer === 1 ? trial.scenario.history.length : 0;
    for (const seen of log.slice(starts[first]).toReversed()) byTick[seen.tick] = wholeDigest(seen);
    return byTick;
  });
  return { trial, digests, hasFailed: failure !== undefined };
}

async function changesState(
  executor: Executor,
  { trial, digests, hasFailed }: Played,
  isLeftOut: (command: TimedCommand) => boolean,
  methods: readonly string[],
): Promise<boolean> {
  const observesFromTick = trial.scenario.commands.find(isLeftOut)?.tick;
  if (observesFromTick === undefined) return false;
  const commands = trial.scenario.commands.filter((command) => !isLeftOut(command));
  const without = plainTrial(trial, { ...trial.scenario, commands, history: [] });
  const { ticks } = without.scenario;
  let differs = false;
  const follow = async (match: Pick<Match, 'advanceTo'>, players: readonly Player[]) => {
    for (const tick of [Math.min(observesFromTick + FIRST_LOOK_TICKS, ticks), ticks]) {
      await match.advanceTo(tick);
      differs = players.some(({ observations }, peer) =>
        observations.some((seen) => Math.abs(wholeDigest(seen) - digests[peer][seen.tick]) > 0),
      );
      if (differs) break;
    }
    return undefined;
  };
  const options = { isolation: 'warm', observesFromTick } as const;
  const { failure } = hasRoles(new Set(methods))
    ? await executor.use(without, options, async (peers) => {
        const match = await peers.start(without.scenario);
        return follow(match, match.players);
      })
    : await executor.alone(without, (player) => follow(player, [player]), options);
  return differs || (failure !== undefined && !hasFailed);
}

/** For each type: how many commands were played, and an estimate of how many had an effect. */
export async function commandEffects(executor: Executor, played: Played[], dice: Dice) {
  const { methods } = executor.latest;
  const byType = new Map<string, { count: number; users: Set<Played> }>();
  for (const one of played) {
    for (const { type } of one.trial.scenario.commands) {
      const { count = 0, users = new Set<Played>() } = byType.get(type) ?? {};
      byType.set(type, { count: count + 1, users: users.add(one) });
    }
  }
  const share = Math.min(1 / TRIALS_PER_SAMPLE, SAMPLES_PER_TRIAL_MAX / byType.size);
  const samples = Math.min(SAMPLES_PER_TYPE_MAX, Math.ceil(played.length * share));
  const effective = new Map<string, number>();
  for (const [type, { count, users }] of byType) {
    let found = 0;
    for (let sample = 0; sample < samples; sample++) {
      // Each match is as likely as any other, or nearly all samples would replay the dearest ones.
      const one = dice.pick([...users]);
      const command = dice.pick(one.trial.scenario.commands.filter((other) => other.type === type));
      if (await changesState(executor, one, (other) => other === command, methods)) found++;
    }
    effective.set(type, Math.ceil((count * found) / samples));
  }

  // A sample can miss a rare effect. Leaving out all that seem idle, in every trial, cannot.
  const isIdle = ({ type }: { type: string }) => effective.get(type) === 0;
  for (const one of played) {
    if (!(await changesState(executor, one, isIdle, methods))) continue;
    const types = new Set(one.trial.scenario.commands.filter(isIdle).map(({ type }) => type));
    const acting: string[] = [];
    for (const type of types) {
      if (await changesState(executor, one, (other) => other.type === type, methods))
        acting.push(type);
    }
    // Where no type matters alone, each stands in for another.
    for (const type of acting.length > 0 ? acting : types) effective.set(type, 1);
  }
  return Object.fromEntries(
    [...byType].map(([type, { count }]) => [
      type,
      { played: count, effective: effective.get(type) ?? 0 },
    ]),
  );
}
