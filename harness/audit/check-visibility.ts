// Covers: a change to a field moves the digest and the hash, and comes back from a snapshot.
import { sameHash } from '../match/compare.js';
import type { Player } from '../match/property.js';
import { describeFailure, type FieldLab } from './field-lab.js';
import type { Moment } from './survey-play.js';

/** Each failure costs a new process, and after this many the rest would say little more. */
const FAILURES_MAX = 10;

export interface Visibility {
  movesDigest: boolean;
  movesHash: boolean;
  /** Undefined where it was not tried. */
  survivesSnapshot?: boolean;
  /** How the simulation failed while it was being examined. */
  failure?: string;
}

/** The moment at which most of the wanted fields are live, and those fields. */
function bestMoment(moments: readonly Moment[], wanted: Set<number>) {
  const options = moments.map((moment) => ({
    moment,
    fields: moment.live.filter((field) => wanted.has(field)),
  }));
  return options.sort((a, b) => b.fields.length - a.fields.length).at(0);
}

async function survivesSnapshot(lab: FieldLab, field: number, from: Player, to: Player) {
  const before = await lab.read(from);
  await to.restore(await from.snapshot(), from.tick);
  return (await lab.read(to))[field] === before[field];
}

/** Changes each field in turn. One that was never live is missing from the result. */
export async function checkVisibility(
  lab: FieldLab,
  moments: readonly Moment[],
  options: { mode: string | undefined; withSnapshots: boolean },
): Promise<Map<number, Visibility>> {
  const results = new Map<number, Visibility>();
  const wanted = new Set(lab.fields.keys());
  const isSaved = (field: number) => lab.fields[field].saved;
  let untried = [...moments];
  for (let failures = 0; failures < FAILURES_MAX; ) {
    const best = bestMoment(untried, wanted);
    if (!best?.fields.length) break;
    const { moment, fields } = best;
    let current: Visibility | undefined;
    const scenario = { ...moment.scenario, mode: options.mode };
    const failure = await lab.play(scenario, async (player, spare) => {
      await lab.watch(spare);
      await player.advanceTo(moment.tick);
      // Changes pile up, and a change to an unsaved field would spoil every later snapshot.
      for (const field of fields.toSorted((a, b) => Number(isSaved(b)) - Number(isSaved(a)))) {
        const before = player.latest;
        current = { movesDigest: false, movesHash: false };
        results.set(field, current);
        wanted.delete(field);
        if (!(await lab.mutate(player, field, 0))) {
          results.delete(field);
          continue;
        }
        const after = await player.observe();
        current.movesDigest = after.digest !== before.digest;
        current.movesHash = !sameHash(before, after);
        if (options.withSnapshots && isSaved(field)) {
          current.survivesSnapshot = await survivesSnapshot(lab, field, player, spare);
        }
      }
    });
    if (failure) failures++;
    if (failure && current) current.failure = describeFailure(failure);
    else untried = untried.filter((other) => other !== moment);
  }
  return results;
}
