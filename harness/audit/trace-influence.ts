// Covers: whether a change to a field later changes another. For a simulation field that shows it
// is in use; for presentation it is a leak. Finding none proves nothing: the search has a budget.
import type { Dice } from '../contract/dice.js';
import type { RegisteredField } from '../contract/registry.js';
import type { CallProbe, FieldLab } from './field-lab.js';
import { type Moment, takeBest } from './moments.js';
import type { Effect } from './probe.js';

/** Most trials show nothing, so fields are changed in groups. */
const GROUP_SIZE_MAX = 64;
/** A field hides what the others in its group do to it, so a group is only a small share. */
const GROUPS_MIN = 3;
const FAILURES_MAX = 3;
/** The ticks after the moment at which fields are compared. Trials start and end at these stops. */
const STOPS_TICKS = [0, 1, 3, 6, 9, 12, 16, 20, 24, 28, 32, 36, 40];
const LAST_STOP = STOPS_TICKS.length - 1;
/** A restore takes about as long as this many ticks, and any other call as one. */
const RESTORE_TICKS = 2;
/** Several fields of a group often have an effect, so halves would nearly all need splitting again. */
const WAYS = 4;

/** Where a change to a field went on to change another. */
export interface Witness {
  moment: Moment;
  variation: number;
  field: number;
  changed: RegisteredField;
}

/** All presentation, and then the simulation fields in random groups. */
function groupsOf(lab: FieldLab, fields: number[], dice: Dice): number[][] {
  const queue = fields
    .filter((field) => lab.fields[field].simulation)
    .map((field) => ({ field, order: dice.fraction() }))
    .sort((a, b) => a.order - b.order)
    .map(({ field }) => field);
  const size = Math.min(Math.ceil(queue.length / GROUPS_MIN), GROUP_SIZE_MAX);
  const groups = [fields.filter((field) => !lab.fields[field].simulation)];
  while (queue.length > 0) groups.push(queue.splice(0, size));
  return groups;
}

class InfluenceSearch {
  /** By the name of each field that changed another. */
  readonly witnesses = new Map<string, Witness>();
  spentTicks = 0;
  /** The moment that is being examined. */
  now!: Pick<Witness, 'moment' | 'variation'> & { call: CallProbe };

  constructor(private readonly lab: FieldLab) {}

  /** Those that are not yet known to change another. */
  open(fields: readonly number[]): number[] {
    return fields.filter((field) => !this.witnesses.has(this.lab.fields[field].name));
  }

  /** Tries a group to the last stop. Where it has an effect, finds who had it, and goes on. */
  async examine(group: number[], from = 0): Promise<void> {
    const effect = from < LAST_STOP && (await this.trial(group, from, LAST_STOP));
    if (!effect) return;
    // Nothing else had changed by the stop before, so the search for the cause can start there.
    await this.blame(group, effect, effect.stop - 1);
    await this.examine(effect.suspects, effect.stop);
  }

  /** Splits a group that had an effect. A field is credited only for what it does on its own. */
  private async blame(group: number[], effect: Effect, from: number) {
    const { suspects, stop } = effect;
    if (group.length === 1) {
      const [field] = group;
      const { moment, variation } = this.now;
      const [{ name }, changed] = [this.lab.fields[field], this.lab.fields[effect.changed]];
      this.witnesses.set(name, { moment, variation, field, changed });
      return;
    }
    const size = Math.ceil(suspects.length / WAYS);
    for (let at = 0; at < suspects.length; at += size) {
      const part = suspects.slice(at, at + size);
      const own = await this.trial(part, from, stop);
      if (own) await this.blame(part, own, from);
    }
  }

  private async trial(group: number[], from: number, to: number): Promise<Effect | undefined> {
    const { call, variation } = this.now;
    const fields = this.open(group);
    if (fields.length === 0) return undefined;
    this.lab.changed = fields;
    const { stop, effect } = await call('findEffect', { fields, variation, from, to });
    this.spentTicks += RESTORE_TICKS + 1 + STOPS_TICKS[stop] - STOPS_TICKS[from] + stop - from;
    return effect;
  }
}

export async function traceInfluence(
  lab: FieldLab,
  dice: Dice,
  budgetTicks: number,
): Promise<Map<string, Witness>> {
  const search = new InfluenceSearch(lab);
  const attempts = lab.fields.map(() => 0);
  const untried = new Set(lab.moments);
  // Favours fields that have had few trials, in eventful scenarios that use them.
  const promiseOf = ({ live, used }: Moment) =>
    search
      .open(live)
      .reduce((sum, field) => sum + (used.has(field) ? 4 : 1) / (1 + attempts[field]), 0) *
    used.size ** 2;

  for (let failures = 0; search.spentTicks < budgetTicks && failures < FAILURES_MAX; ) {
    const moment = takeBest(untried, promiseOf);
    if (!moment) break;
    const fields = search.open(moment.live);
    for (const field of fields) attempts[field]++;
    const variation = dice.between(0, 7);
    const failure = await lab.probe(moment, async (call) => {
      search.now = { moment, variation, call };
      const ticks = STOPS_TICKS.map((delay) => moment.tick + delay);
      await call('keepStops', ticks);
      search.spentTicks += ticks[LAST_STOP] + ticks.length * 2 * RESTORE_TICKS;
      for (const group of groupsOf(lab, fields, dice))
        if (search.spentTicks < budgetTicks) await search.examine(group);
    });
    if (!failure) continue;
    lab.notes.add(failure);
    failures++;
  }
  return search.witnesses;
}
