import type { Player } from '../contract/property.js';
import type { FieldLab } from './field-lab.js';
import type { Moment } from './moments.js';

/** The ticks after the moment at which fields are compared. Trials start and end at these stops. */
const STOPS_TICKS = [0, 1, 3, 6, 9, 12, 16, 20, 24, 28, 32, 36, 40];
/** A restore takes about as long as this many ticks, and any other call as one. */
const RESTORE_TICKS = 2;
/** Several fields of a group often have an effect, so halves would nearly all need splitting again. */
const WAYS = 4;

/** Where a change to a field went on to change another. */
export interface Witness {
  moment: Moment;
  variation: number;
  field: number;
  changed: number;
}

interface Effect {
  /** The field outside the group that changed. */
  changed: number;
  /** The stop at which it showed. */
  stop: number;
  /** The group's fields that were not yet overwritten at the stop before. */
  suspects: number[];
}

/** Changes fields at one moment, and compares what follows with undisturbed play. */
export class MomentExplorer {
  /** What the work so far has cost. */
  spentTicks = 0;
  /** The fields of the trial that is under way. */
  onTrial: number[] = [];
  private readonly stops: { tick: number; snapshot: unknown; digests: Int32Array }[] = [];

  /** @param changes Receives the name of each field that had an effect, with the evidence. */
  constructor(
    private readonly lab: FieldLab,
    private readonly changes: Map<string, Witness>,
    private readonly moment: Moment,
    private readonly variation: number,
  ) {}

  async playUndisturbed(player: Player): Promise<void> {
    for (const tick of STOPS_TICKS.map((delay) => this.moment.tick + delay)) {
      await player.advanceTo(tick);
      const snapshot = await player.snapshot();
      // As in every trial, so that a faulty restore is not taken for an influence.
      await player.restore(snapshot, tick);
      this.stops.push({ tick, snapshot, digests: await this.lab.read(player) });
    }
    this.spentTicks += player.tick + STOPS_TICKS.length * 2 * RESTORE_TICKS;
  }

  /** Tries a group to the last stop. Where it has an effect, finds who had it, and goes on. */
  async examine(player: Player, fields: number[]): Promise<void> {
    let [group, from] = [fields, 0];
    while (from < this.stops.length - 1) {
      const effect = await this.trial(player, group, from, this.stops.length - 1);
      if (!effect) return;
      // Nothing else had changed by the stop before, so the search for the cause can start there.
      await this.blame(player, group, effect, effect.stop - 1);
      [group, from] = [effect.suspects, effect.stop];
    }
  }

  /** Splits a group that had an effect. A field is credited only for what it does on its own. */
  private async blame(player: Player, group: number[], effect: Effect, from: number) {
    const { suspects, changed, stop } = effect;
    if (group.length === 1) {
      const { moment, variation } = this;
      this.changes.set(this.lab.fields[group[0]].name, {
        moment,
        variation,
        field: group[0],
        changed,
      });
      return;
    }
    const size = Math.ceil(suspects.length / WAYS);
    for (let at = 0; at < suspects.length; at += size) {
      const part = suspects.slice(at, at + size);
      const own = await this.trial(player, part, from, stop);
      if (own) await this.blame(player, part, own, from);
    }
  }

  private async trial(
    player: Player,
    fields: number[],
    from: number,
    to: number,
  ): Promise<Effect | undefined> {
    const { lab, stops } = this;
    const group = fields.filter((field) => !this.changes.has(lab.fields[field].name));
    if (group.length === 0) return undefined;
    const names = new Set(group.map((field) => lab.fields[field].name));
    // Presentation may well change other presentation.
    const isPresentation = !lab.fields[group[0]].simulation;
    this.onTrial = group;
    this.spentTicks += RESTORE_TICKS + 1;
    await player.restore(stops[from].snapshot, stops[from].tick);
    await lab.mutate(player, group, this.variation);
    let suspects = group;
    for (let stop = from + 1; stop <= to && suspects.length > 0; stop++) {
      this.spentTicks += stops[stop].tick - player.tick + 1;
      await player.advanceTo(stops[stop].tick);
      const digests = await lab.read(player);
      const differs = (field: number) => digests[field] !== stops[stop].digests[field];
      const others = [...digests.keys()].filter(
        (field) => differs(field) && !names.has(lab.fields[field].name),
      );
      const changed =
        others.find((field) => lab.fields[field].simulation) ??
        (isPresentation ? undefined : others[0]);
      if (changed !== undefined) return { changed, stop, suspects };
      suspects = suspects.filter(differs);
    }
    return undefined;
  }
}
