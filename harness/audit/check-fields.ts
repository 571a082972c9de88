// The checks that change each field once, at some moment at which it is live.
import { sameHash } from '../play/compare.js';
import type { FieldLab } from './field-lab.js';
import type { Visibility } from './judge-fields.js';
import { dealFields } from './moments.js';

/** Each failure costs a new process. This many are enough to single out one field of thousands. */
const FAILURES_MAX = 16;

/** Field → whether it moves the harness's digest, and the mode's hash. One that could not be changed is missing. */
export async function checkVisibility(lab: FieldLab, mode: string | undefined) {
  const results = new Map<number, Visibility>();
  for (const { moment, fields } of dealFields(lab.moments, lab.fields.keys())) {
    const failure = await lab.play({ ...moment.scenario, mode }, moment.tick, async (player) => {
      await player.advanceTo(moment.tick);
      for (const field of fields) {
        const before = player.latest;
        if (!(await lab.mutate(player, [field]))) continue;
        const after = await player.observe();
        const movesDigest = after.digest !== before.digest;
        results.set(field, { movesDigest, movesHash: !sameHash(before, after) });
      }
    });
    if (failure) lab.problems.add(failure);
  }
  return results;
}

/**
 * Field → whether it comes back from a snapshot, as play left it and after a change. One of the two
 * is not its default, which a restore that forgets the field would give too.
 */
export async function checkSurvival(lab: FieldLab) {
  const results = new Map<number, boolean>();
  const saved = [...lab.fields.keys()].filter((field) => lab.fields[field].saved);
  const hands = dealFields(lab.moments, saved);
  let failures = 0;
  for (let hand = hands.shift(); hand; hand = hands.shift()) {
    const { moment, fields } = hand;
    const failure = await lab.playOnTwo(moment.scenario, async (player, spare) => {
      await player.advanceTo(moment.tick);
      for (const changed of [[], fields]) {
        await lab.mutate(player, changed);
        const before = await lab.read(player);
        await spare.restore(await player.snapshot(), moment.tick);
        const after = await lab.read(spare);
        for (const field of fields)
          results.set(field, results.get(field) !== false && after[field] === before[field]);
      }
    });
    if (!failure) continue;
    if (lab.changed.length > 1 && ++failures < FAILURES_MAX) {
      const half = Math.ceil(fields.length / 2);
      hands.unshift(
        { moment, fields: fields.slice(0, half) },
        { moment, fields: fields.slice(half) },
      );
    } else {
      for (const field of fields) results.delete(field);
      lab.problems.add(`A snapshot failed. ${failure}`);
    }
  }
  return results;
}
