// Covers: the fields that change play although a mode's hash leaves them out, and how long the hash
// takes to notice a change to each. That time is one sample, from a moment at which the field matters.
import type { Observation, Player } from '../contract/property.js';
import { sameHash } from '../play/compare.js';
import type { BlindSpot } from './audit-report.js';
import type { Visibility } from './check-visibility.js';
import type { Witness } from './explore-moment.js';
import { describeFailure, type FieldLab } from './field-lab.js';
import { dealFields, type Moment } from './moments.js';

export const WATCHED_TICKS = 40;
/** A trial may end at each of these ticks after the change. */
const STOPS_TICKS = [2, 8, 20, WATCHED_TICKS];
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

interface Undisturbed {
  tick: number;
  snapshot: unknown;
  /** By ticks after the moment, from 1. */
  observations: readonly Observation[];
  /** By stop. */
  digests: Int32Array[];
}

async function playUndisturbed(lab: FieldLab, player: Player, tick: number): Promise<Undisturbed> {
  await player.advanceTo(tick);
  const snapshot = await player.snapshot();
  // As in every trial, so that a faulty restore is not taken for a change.
  await player.restore(snapshot, tick);
  const digests: Int32Array[] = [];
  for (const delay of STOPS_TICKS) {
    await player.advanceTo(tick + delay);
    digests.push(await lab.read(player));
  }
  return { tick, snapshot, observations: player.observations.slice(-WATCHED_TICKS), digests };
}

/** The ticks until the hash differs, null if play differs and it does not, or else undefined. */
async function ticksToNotice(
  lab: FieldLab,
  player: Player,
  undisturbed: Undisturbed,
  suspect: Suspect,
): Promise<number | null | undefined> {
  const { tick, snapshot, observations } = undisturbed;
  let { changesPlay } = suspect;
  await player.restore(snapshot, tick);
  await lab.mutate(player, suspect.fields, suspect.variation);
  for (const delay of STOPS_TICKS) {
    await player.advanceTo(tick + delay);
    const own = player.observations.slice(-delay);
    const noticed = own.findIndex((one, at) => !sameHash(one, observations[at]));
    if (noticed >= 0) return noticed + 1;
    if (player.latest.digest === observations[delay - 1].digest) break;
    changesPlay ||= (await countChanged(lab, player, undisturbed, suspect.name)) > 0;
  }
  return changesPlay ? null : undefined;
}

/** How many other fields differ from undisturbed play, at the stop on which a trial has ended. */
async function countChanged(lab: FieldLab, player: Player, calm: Undisturbed, own: string) {
  const now = await lab.read(player);
  const expected = calm.digests[STOPS_TICKS.indexOf(player.tick - calm.tick)];
  const changed = lab.fields.filter(
    ({ name, simulation }, field) => simulation && name !== own && now[field] !== expected[field],
  );
  return new Set(changed.map(({ name }) => name)).size;
}

/** Each suspect goes to the moment at which it had an effect, or else to any at which it is live. */
function dealSuspects(
  lab: FieldLab,
  moments: readonly Moment[],
  witnesses: ReadonlyMap<string, Witness>,
  unseen: readonly number[],
): Map<Moment, Suspect[]> {
  const hands = new Map<Moment, Suspect[]>();
  const elsewhere = dealFields(moments, unseen);
  for (const [name, witness] of witnesses) {
    const fields = unseen.filter((field) => lab.fields[field].name === name);
    const isWitnessed = fields.includes(witness.field);
    const moment = isWitnessed
      ? witness.moment
      : elsewhere.find((hand) => hand.fields.some((field) => fields.includes(field)))?.moment;
    if (!moment) continue;
    const changesPlay = isWitnessed && lab.fields[witness.changed].simulation;
    const suspect = { name, fields, variation: witness.variation, changesPlay };
    hands.set(moment, [...(hands.get(moment) ?? []), suspect]);
  }
  return hands;
}

/** Those that the hash takes longest to notice come first, and of those the ones that spread most. */
export async function timeBlindSpots(
  lab: FieldLab,
  moments: readonly Moment[],
  witnesses: ReadonlyMap<string, Witness>,
  { mode, results }: { mode: string | undefined; results: ReadonlyMap<number, Visibility> },
): Promise<{ blindSpots: BlindSpot[]; failures: string[] }> {
  const unseen = [...results.keys()].filter(
    (field) => lab.fields[field].simulation && !results.get(field)?.movesHash,
  );
  const blindSpots: BlindSpot[] = [];
  const failures: string[] = [];
  for (const [moment, suspects] of dealSuspects(lab, moments, witnesses, unseen)) {
    // A change that makes the simulation throw costs a process, and the others go on in a new one.
    while (suspects.length > 0) {
      let changed: number[] = [];
      const failure = await lab.play({ ...moment.scenario, mode }, moment.tick, async (player) => {
        const undisturbed = await playUndisturbed(lab, player, moment.tick);
        for (let suspect = suspects.pop(); suspect; suspect = suspects.pop()) {
          changed = suspect.fields;
          let ticksUntilNoticed: number | null | undefined;
          for (let tries = 0; tries < VARIATIONS && ticksUntilNoticed === undefined; tries++) {
            const variation = suspect.variation + tries;
            ticksUntilNoticed = await ticksToNotice(lab, player, undisturbed, {
              ...suspect,
              variation,
            });
          }
          if (ticksUntilNoticed === undefined) continue;
          const { name } = suspect;
          const hashedElsewhere = lab.fields.some(
            (one, field) => one.name === name && results.get(field)?.movesHash,
          );
          blindSpots.push({
            name,
            paths: lab.pathsOf(changed),
            hashedElsewhere,
            ticksUntilNoticed,
            fieldsChanged: await countChanged(lab, player, undisturbed, name),
          });
        }
      });
      if (failure) failures.push(describeFailure(lab.pathsOf(changed), failure));
      if (changed.length === 0) break;
    }
  }
  const ticksOf = ({ ticksUntilNoticed }: BlindSpot) => ticksUntilNoticed ?? WATCHED_TICKS + 1;
  blindSpots.sort(
    (a, b) =>
      ticksOf(b) - ticksOf(a) || b.fieldsChanged - a.fieldsChanged || (a.name < b.name ? -1 : 1),
  );
  return { blindSpots, failures };
}
