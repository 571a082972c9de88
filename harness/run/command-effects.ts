// Telling whether a command has an effect takes a play, so a sample of them is tried.

import type { Dice } from '../contract/dice.js';
import { haveEffect, type Played } from '../play/effects.js';
import type { Executor } from '../play/executor.js';

/** These keep the sample to a fraction of the cost of the trials themselves. */
const TRIALS_PER_SAMPLE = 5;
const SAMPLES_PER_TRIAL_MAX = 1;
const SAMPLES_PER_TYPE_MAX = 10;
/** Looking for a rare effect may replay this share of a heavy batch's ticks. */
const REPLAYED_SHARE = 0.2;

/** For each type: how many commands were played, and an estimate of how many had an effect. */
export async function commandEffects(
  executor: Executor,
  played: Played[],
  dice: Dice,
  isHeavy: boolean,
) {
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
      if (await haveEffect(executor, one, (other) => other === command)) found++;
    }
    effective.set(type, Math.ceil((count * found) / samples));
  }

  // A sample can miss a rare effect. Leaving out all that seem idle, in every trial, cannot.
  const isIdle = ({ type }: { type: string }) => effective.get(type) === 0;
  const ticksOf = ({ trial }: Played) => trial.scenario.ticks;
  let ticksLeft = isHeavy
    ? REPLAYED_SHARE * played.reduce((sum, one) => sum + ticksOf(one), 0)
    : Infinity;
  for (const one of played.toSorted((a, b) => ticksOf(b) - ticksOf(a))) {
    // That no command acts at all makes a run inconclusive, so that is never said on a sample.
    if (ticksLeft <= 0 && [...effective.values()].some(Boolean)) break;
    ticksLeft -= ticksOf(one);
    if (!(await haveEffect(executor, one, isIdle))) continue;
    const types = new Set(one.trial.scenario.commands.filter(isIdle).map(({ type }) => type));
    const acting: string[] = [];
    for (const type of types) {
      if (await haveEffect(executor, one, (other) => other.type === type)) acting.push(type);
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
