// Covers: whether a change to a field later changes another. For a simulation field that shows it
// is in use; for presentation it is a leak. Finding none proves nothing: the search has a budget.
import type { Player } from '../match/property.js';
import type { Dice } from '../scenario/dice.js';
import { describeFailure, type FieldLab } from './field-lab.js';
import type { Moment } from './survey-play.js';

/** How long after a change the fields are compared. */
const DELAYS_TICKS = [1, 6, 24, 70];
/** Most trials show nothing, so fields are changed in groups, which are halved if they show. */
const GROUP_SIZE_MAX = 12;
/** A field hides what the others in its group do to it, so a group is only a small share. */
const GROUPS_MIN = 10;
/** A restore and its calls take about as long as this many ticks. */
const TRIAL_TICKS = 4;
const FAILURES_MAX = 3;

export interface Influence {
  /** Field name → the name of another field that it changed. */
  changes: Map<string, string>;
  /** How the simulation failed after a change. */
  failures: string[];
}

/** One moment, to which a player goes back for each trial. */
interface Start {
  player: Player;
  tick: number;
  snapshot: unknown;
  /** The fields after each of `DELAYS_TICKS`, with nothing changed. */
  baselines: Int32Array[];
  variation: number;
}

class InfluenceSearch {
  readonly result: Influence = { changes: new Map(), failures: [] };
  private readonly attempts: number[];
  private onTrial: readonly number[] = [];

  constructor(
    private readonly lab: FieldLab,
    private readonly dice: Dice,
    private ticksLeft: number,
  ) {
    this.attempts = lab.fields.map(() => 0);
  }

  async run(moments: readonly Moment[]): Promise<void> {
    const untried = new Set(moments);
    while (this.ticksLeft > 0 && this.result.failures.length < FAILURES_MAX) {
      const scored = [...untried].map((moment) => ({ moment, score: this.promiseOf(moment) }));
      const best = scored.sort((a, b) => b.score - a.score).at(0);
      if (!best?.score) return;
      untried.delete(best.moment);
      this.onTrial = [];
      const { scenario, tick } = best.moment;
      const failure = await this.lab.play(scenario, (player) => this.explore(player, best.moment));
      if (!failure) continue;
      const names = this.onTrial.map((field) => this.lab.fields[field].path).join(', ');
      this.result.failures.push(
        `With ${names || 'nothing'} changed on tick ${tick}, the simulation ${describeFailure(failure)}`,
      );
    }
  }

  private isOpen(field: number): boolean {
    return !this.result.changes.has(this.lab.fields[field].name);
  }

  /** Favours fields that have had few trials, in scenarios that use them. */
  private promiseOf({ live, used }: Moment): number {
    let score = 0;
    for (const field of live) {
      if (this.isOpen(field)) score += (used.has(field) ? 4 : 1) / (1 + this.attempts[field]);
    }
    return score;
  }

  private async explore(player: Player, { tick, live }: Moment): Promise<void> {
    await player.advanceTo(tick);
    const snapshot = await player.snapshot();
    const start: Start = {
      player,
      tick,
      snapshot,
      baselines: [],
      variation: this.dice.between(0, 7),
    };
    // From a restore, like every trial, so that a faulty restore is not taken for an influence.
    await player.restore(snapshot, tick);
    for (const delay of DELAYS_TICKS) {
      await player.advanceTo(tick + delay);
      start.baselines.push(await this.lab.read(player));
    }
    this.ticksLeft -= player.tick;

    const shuffled = live
      .filter((field) => this.isOpen(field))
      .map((field) => ({ field, order: this.dice.fraction() }))
      .sort((a, b) => a.order - b.order)
      .map(({ field }) => field);
    for (const field of shuffled) this.attempts[field]++;
    const isSimulation = (field: number) => this.lab.fields[field].simulation;
    await this.narrow(
      start,
      shuffled.filter((field) => !isSimulation(field)),
      DELAYS_TICKS.length,
    );
    const queue = shuffled.filter(isSimulation);
    const size = Math.min(Math.ceil(queue.length / GROUPS_MIN), GROUP_SIZE_MAX);
    while (queue.length > 0 && this.ticksLeft > 0) {
      await this.narrow(start, queue.splice(0, size), DELAYS_TICKS.length);
    }
  }

  /** Credits a field only for what it changes on its own. */
  private async narrow(start: Start, candidates: number[], stages: number): Promise<void> {
    const group = candidates.filter((field) => this.isOpen(field));
    const effect = group.length > 0 ? await this.trial(start, group, stages) : undefined;
    if (!effect) return;
    if (group.length === 1) {
      this.result.changes.set(this.lab.fields[group[0]].name, effect.name);
      return;
    }
    const half = Math.ceil(group.length / 2);
    await this.narrow(start, group.slice(0, half), effect.stages);
    await this.narrow(start, group.slice(half), effect.stages);
  }

  /** The first field outside the group that changes, and how many delays that took. */
  private async trial(start: Start, group: number[], stages: number) {
    const { lab } = this;
    const { player, tick, baselines } = start;
    const names = new Set(group.map((field) => lab.fields[field].name));
    const isPresentation = !lab.fields[group[0]].simulation;
    this.onTrial = group;
    this.ticksLeft -= TRIAL_TICKS;
    await player.restore(start.snapshot, tick);
    for (const field of group) await lab.mutate(player, field, start.variation + field);
    for (let stage = 0; stage < stages; stage++) {
      this.ticksLeft -= tick + DELAYS_TICKS[stage] - player.tick;
      await player.advanceTo(tick + DELAYS_TICKS[stage]);
      const digests = await lab.read(player);
      const differing = lab.fields.filter((_, field) => digests[field] !== baselines[stage][field]);
      if (differing.length === 0) return undefined;
      const other = differing.find(
        ({ name, simulation }) => !names.has(name) && (simulation || !isPresentation),
      );
      if (other) return { name: other.name, stages: stage + 1 };
    }
    return undefined;
  }
}

export async function traceInfluence(
  lab: FieldLab,
  moments: readonly Moment[],
  dice: Dice,
  budgetTicks: number,
): Promise<Influence> {
  const search = new InfluenceSearch(lab, dice, budgetTicks);
  await search.run(moments);
  return search.result;
}
