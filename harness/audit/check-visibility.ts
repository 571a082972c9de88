// Covers: whether a change to a field moves the harness's digest, and the hash of one mode.
import { sameHash } from '../play/compare.js';
import { describeFailure, type FieldLab } from './field-lab.js';
import { dealFields, type Moment } from './moments.js';

export interface Visibility {
  movesDigest: boolean;
  movesHash: boolean;
}

/** Changes each field in turn. One that could not be changed is missing from the result. */
export async function checkVisibility(
  lab: FieldLab,
  moments: readonly Moment[],
  mode: string | undefined,
): Promise<{ results: Map<number, Visibility>; problems: string[] }> {
  const results = new Map<number, Visibility>();
  const problems: string[] = [];
  for (const { moment, fields } of dealFields(moments, lab.fields.keys())) {
    let changed: number[] = [];
    const failure = await lab.play({ ...moment.scenario, mode }, moment.tick, async (player) => {
      await player.advanceTo(moment.tick);
      for (const field of fields) {
        changed = [field];
        const before = player.latest;
        if (!(await lab.mutate(player, changed, 0))) continue;
        const after = await player.observe();
        const movesDigest = after.digest !== before.digest;
        results.set(field, { movesDigest, movesHash: !sameHash(before, after) });
      }
    });
    if (failure) problems.push(describeFailure(lab.pathsOf(changed), failure));
  }
  return { results, problems };
}
