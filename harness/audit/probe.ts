// Runs inside the peer, where a tick costs no message. It changes fields at one moment of the live
// match, and compares what follows with undisturbed play. The harness calls it once for each trial,
// and so knows which fields were changed if the simulation dies or hangs.
import type { RegisteredField } from '../contract/registry.js';
import { checkHash } from '../runtime/check-simulation.js';
import type { ExtensionHost } from '../runtime/host.js';
import type { PeerMatch } from '../runtime/match.js';
import type { PlayRequest } from '../runtime/protocol.js';
import { type Script, stretchOf } from '../runtime/tick.js';

export interface ProbeOptions extends Pick<PlayRequest, 'isRefereed'> {
  fields: readonly RegisteredField[];
  script: Script;
}

/** A tick of undisturbed play, with which trials are compared. */
interface Stop {
  tick: number;
  /** A digest of each field. */
  fields: Int32Array;
  /** Given where a trial may start. */
  snapshot?: unknown;
  /** Given where the hash is timed. */
  hash?: unknown;
  digest?: number;
}

interface Change {
  /** Indexes into the registry's fields. */
  fields: number[];
  variation: number;
}

export interface Effect {
  /** The field outside the group that changed. */
  changed: number;
  /** The stop at which it showed. */
  stop: number;
  /** The group's fields that were not yet overwritten at the stop before. */
  suspects: number[];
}

export default class Probe {
  private readonly match: PeerMatch;
  private readonly stops: Stop[] = [];

  constructor(
    { liveMatch }: ExtensionHost,
    private readonly options: ProbeOptions,
  ) {
    this.match = liveMatch as PeerMatch;
  }

  /** Prepares `findEffect`: a trial may start and end at each of these ticks. */
  async keepStops(ticks: number[]): Promise<void> {
    for (const tick of ticks) {
      await this.playTo(tick);
      await this.keepStart();
    }
  }

  /** The first other field that a change reaches, and the last stop that was played to. */
  async findEffect(trial: Change & { from: number; to: number }) {
    const { fields } = this.options;
    const names = new Set(trial.fields.map((field) => fields[field].name));
    // Presentation may well change other presentation.
    const isPresentation = !fields[trial.fields[0]].simulation;
    await this.change(trial, this.stops[trial.from]);
    let [stop, suspects] = [trial.from, trial.fields];
    while (stop < trial.to && suspects.length > 0) {
      await this.playTo(this.stops[++stop].tick);
      const differing = await this.differingFrom(this.stops[stop]);
      const others = differing.filter((field) => !names.has(fields[field].name));
      const changed =
        others.find((field) => fields[field].simulation) ??
        (isPresentation ? undefined : others[0]);
      if (changed !== undefined) return { stop, effect: { changed, stop, suspects } as Effect };
      suspects = suspects.filter((field) => differing.includes(field));
    }
    return { stop };
  }

  /** Prepares `timeHash`: a trial starts now, and may end on each of this many ticks. */
  async keepHashes(ticks: number): Promise<void> {
    const { match } = this;
    await this.keepStart();
    while (this.stops.length <= ticks) {
      await this.playTo(match.tick + 1);
      const [hash, digest] = [await this.hash(), await match.observer.digestInMidTick()];
      this.stops.push({ tick: match.tick, fields: await this.readFields(), hash, digest });
    }
  }

  /**
   * Plays on from a change until the hash differs, or the state is as undisturbed again.
   *
   * @param trial `looks` are the ticks after the change on which the state is read, which is dear.
   */
  async timeHash(trial: Change & { looks: number[] }) {
    const { fields } = this.options;
    const own = fields[trial.fields[0]].name;
    let [fieldsChanged, hasSpread] = [0, false];
    await this.change(trial, this.stops[0]);
    for (let delay = 1; delay < this.stops.length; delay++) {
      const stop = this.stops[delay];
      await this.playTo(stop.tick);
      const isNoticed = !Object.is(await this.hash(), stop.hash);
      if (!isNoticed && !trial.looks.includes(delay)) continue;
      const differing = await this.differingFrom(stop);
      const others = differing.map((field) => fields[field]).filter(({ name }) => name !== own);
      fieldsChanged = new Set(others.flatMap((one) => (one.simulation ? one.name : []))).size;
      hasSpread ||= fieldsChanged > 0;
      if (isNoticed) return { ticksUntilNoticed: delay, fieldsChanged, changesPlay: true };
      if (fieldsChanged === 0 && (await this.match.observer.digestInMidTick()) === stop.digest)
        break;
    }
    return { ticksUntilNoticed: null, fieldsChanged, changesPlay: hasSpread };
  }

  private async keepStart(): Promise<void> {
    const { match } = this;
    const snapshot = structuredClone(await match.call('snapshot', []));
    // As in every trial, so that a faulty restore is not taken for the effect of a change.
    await match.restore(structuredClone(snapshot), match.tick);
    this.stops.push({ tick: match.tick, fields: await this.readFields(), snapshot });
  }

  private async change({ fields, variation }: Change, { snapshot, tick }: Stop): Promise<void> {
    // The simulation may keep what it is given, and write to it.
    await this.match.restore(structuredClone(snapshot), tick);
    const paths = fields.map((field) => this.options.fields[field].path);
    await this.match.call('mutateField', [paths, variation]);
  }

  private async playTo(tick: number): Promise<void> {
    const { script, isRefereed } = this.options;
    await this.match.play({ stretch: stretchOf(script, this.match.tick, tick), isRefereed });
  }

  /** Without a hash of its own, a game is compared by its state. */
  private async hash(): Promise<unknown> {
    const { match } = this;
    if (!match.methods.has('hash')) return match.observer.digestInMidTick();
    return checkHash(await match.call('hash', []));
  }

  /** A copy, since the simulation may fill one array again and again. */
  private async readFields(): Promise<Int32Array> {
    return Int32Array.from((await this.match.call('readFields', [])) as Int32Array);
  }

  private async differingFrom({ fields }: Stop): Promise<number[]> {
    const now = (await this.match.call('readFields', [])) as Int32Array;
    const differing: number[] = [];
    for (let field = 0; field < now.length; field++)
      if (now[field] !== fields[field]) differing.push(field);
    return differing;
  }
}
