// Covers: each saved field comes back from a snapshot, as play left it and after a change. One of
// the two is not its default, which a restore that forgets the field would give too.
import { describeFailure, type FieldLab } from './field-lab.js';
import { dealFields, type Moment } from './moments.js';

/** Each failure costs a new process. This many are enough to single out one field of thousands. */
const FAILURES_MAX = 16;

/** Field → whether it survived. One that was never live is missing. */
export async function checkSurvival(
  lab: FieldLab,
  moments: readonly Moment[],
): Promise<{ results: Map<number, boolean>; problems: string[] }> {
  const results = new Map<number, boolean>();
  const problems: string[] = [];
  let failures = 0;

  async function attempt(moment: Moment, fields: number[]): Promise<void> {
    let changed: number[] = [];
    const failure = await lab.playOnTwo(moment.scenario, async (player, spare) => {
      await player.advanceTo(moment.tick);
      for (const toChange of [[], fields]) {
        changed = toChange;
        await lab.mutate(player, toChange, 0);
        const saved = await lab.read(player);
        await spare.restore(await player.snapshot(), moment.tick);
        const restored = await lab.read(spare);
        for (const field of fields) {
          results.set(field, results.get(field) !== false && restored[field] === saved[field]);
        }
      }
    });
    if (!failure) return;
    if (changed.length > 1 && ++failures < FAILURES_MAX) {
      const half = Math.ceil(fields.length / 2);
      await attempt(moment, fields.slice(0, half));
      await attempt(moment, fields.slice(half));
      return;
    }
    for (const field of fields) results.delete(field);
    problems.push(`A snapshot failed. ${describeFailure(lab.pathsOf(changed), failure)}`);
  }

  const saved = [...lab.fields.keys()].filter((field) => lab.fields[field].saved);
  for (const { moment, fields } of dealFields(moments, saved)) await attempt(moment, fields);
  return { results, problems };
}
