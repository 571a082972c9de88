// Covers: the fields that change play although a mode's hash leaves them out, and how long the hash
// takes to notice a change to each. That time is one sample, from a moment at which the field matters.
import type { BlindSpot } from './audit-report.js';
import type { CallProbe, FieldLab } from './field-lab.js';
import type { ModeEvidence } from './judge-fields.js';
import { dealFields, type Moment } from './moments.js';
import type { Witness } from './trace-influence.js';

export const WATCHED_TICKS = 40;
/** On these ticks after a change, a trial looks whether anything is left of it. */
const LOOKS = [2, 8, 20, WATCHED_TICKS];
/** One other value may happen to be harmless, such as a little more health. */
const VARIATIONS = 4;

/** One name's fields that the hash leaves out, on all the kinds that have them. */
interface Suspect {
  name: string;
  fields: number[];
  variation: number;
  /** Whether one of them is already known to change another simulation field. */
  changesPlay: boolean;
}

/** Undefined if no variation changes play. */
async function timeSuspect(call: CallProbe, { fields, variation: first, changesPlay }: Suspect) {
  for (let variation = first; variation < first + VARIATIONS; variation++) {
    const timing = await call('timeHash', { fields, variation, looks: LOOKS });
    if (timing.changesPlay || changesPlay) return timing;
  }
  return undefined;
}

/** Each suspect goes to the moment at which it had an effect, or else to any at which it is live. */
function dealSuspects(
  lab: FieldLab,
  witnesses: ReadonlyMap<string, Witness>,
  unseen: readonly number[],
): Map<Moment, Suspect[]> {
  const hands = new Map<Moment, Suspect[]>();
  const elsewhere = dealFields(lab.moments, unseen);
  for (const [name, witness] of witnesses) {
    const fields = unseen.filter((field) => lab.fields[field].name === name);
    const isWitnessed = fields.includes(witness.field);
    const moment = isWitnessed
      ? witness.moment
      : elsewhere.find((hand) => hand.fields.some((field) => fields.includes(field)))?.moment;
    if (!moment) continue;
    const changesPlay = isWitnessed && witness.changed.simulation;
    const suspect = { name, fields, variation: witness.variation, changesPlay };
    hands.set(moment, [...(hands.get(moment) ?? []), suspect]);
  }
  return hands;
}

/** Those that the hash takes longest to notice come first, and of those the ones that spread most. */
export async function timeBlindSpots(
  lab: FieldLab,
  witnesses: ReadonlyMap<string, Witness>,
  { mode, results }: ModeEvidence,
): Promise<BlindSpot[]> {
  const unseen = [...results.keys()].filter(
    (field) => lab.fields[field].simulation && !results.get(field)?.movesHash,
  );
  const blindSpots: BlindSpot[] = [];
  for (const [moment, suspects] of dealSuspects(lab, witnesses, unseen)) {
    // A change that makes the simulation throw costs a process, and the others go on in a new one.
    while (suspects.length > 0) {
      const scenario = { ...moment.scenario, mode };
      const failure = await lab.probe({ ...moment, scenario }, async (call) => {
        await call('keepHashes', WATCHED_TICKS);
        for (let suspect = suspects.pop(); suspect; suspect = suspects.pop()) {
          const { name, fields } = suspect;
          lab.changed = fields;
          const timing = await timeSuspect(call, suspect);
          if (!timing) continue;
          const { ticksUntilNoticed, fieldsChanged } = timing;
          const hashedElsewhere = lab.fields.some(
            (one, field) => one.name === name && results.get(field)?.movesHash,
          );
          const paths = lab.pathsOf(fields);
          blindSpots.push({ name, paths, hashedElsewhere, ticksUntilNoticed, fieldsChanged });
        }
      });
      if (failure) lab.notes.add(failure);
      if (lab.changed.length === 0) break;
    }
  }
  const ticksOf = ({ ticksUntilNoticed }: BlindSpot) => ticksUntilNoticed ?? WATCHED_TICKS + 1;
  return blindSpots.sort(
    (a, b) =>
      ticksOf(b) - ticksOf(a) || b.fieldsChanged - a.fieldsChanged || (a.name < b.name ? -1 : 1),
  );
}
