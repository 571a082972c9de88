import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Player } from '../contract/property.js';
import type { RegisteredField } from '../contract/registry.js';
import type { Scenario, Trial } from '../contract/scenario.js';
import { bundlePeerRuntime } from '../load/bundle-peer-runtime.js';
import type { Executor } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
import type { RemotePlayer } from '../play/player.js';
import { InputError } from '../plumbing/input-error.js';
import { ownFile } from '../plumbing/own-files.js';
import type { Moment } from './moments.js';
import type Probe from './probe.js';
import type { ProbeOptions } from './probe.js';

const METHODS = ['watchFields', 'readFields', 'surveyFields', 'mutateField', 'snapshot', 'restore'];
const NAMED_MAX = 24;

export type CallProbe = <Name extends keyof Probe>(
  method: Name,
  argument: Parameters<Probe[Name]>[0],
) => ReturnType<Probe[Name]>;

/** Plays scenarios on a peer whose simulation reports on the registry's fields. */
export class FieldLab {
  /** Those that the survey of ordinary play has chosen. */
  readonly moments: Moment[] = [];
  /** What fails the audit, and how the simulation failed where that does not. */
  readonly problems = new Set<string>();
  readonly notes = new Set<string>();
  /** The fields that were changed last in the present play, for the message if it fails. */
  changed: readonly number[] = [];
  private probePath: string | undefined;

  constructor(
    readonly executor: Executor,
    readonly fields: readonly RegisteredField[],
    private readonly defect: string | undefined,
  ) {}

  /**
   * Gives `work` a player on tick 0. Returns a sentence on how the subject failed, if it did.
   *
   * @param observesFromTick From here on, each tick has its hash, and each stretch its last digest.
   */
  async play(
    scenario: Scenario,
    observesFromTick: number,
    work: (player: RemotePlayer) => Promise<void>,
  ): Promise<string | undefined> {
    this.changed = [];
    const options = { isolation: 'warm', observesFromTick, skim: {} } as const;
    const { failure } = await this.executor.lead(this.trialOf(scenario), options, async (match) => {
      const [player] = match.players;
      const missing = METHODS.filter((method) => !player.methods.includes(method));
      if (missing.length > 0) {
        throw new InputError(
          `The audit needs a simulation with ${missing.join('(), ')}(). auditMethods(world) of lockcheck/ecs supplies those that concern fields.`,
        );
      }
      await this.watch(player);
      await work(player);
    });
    return this.describe(failure);
  }

  /** The same with a second peer, and with no observations. */
  async playOnTwo(
    scenario: Scenario,
    work: (player: Player, spare: Player) => Promise<void>,
  ): Promise<string | undefined> {
    this.changed = [];
    const options = { isolation: 'warm', observesFromTick: Infinity } as const;
    const { failure } = await this.executor.use(this.trialOf(scenario), options, async (peers) => {
      const { players } = await peers.start(scenario);
      for (const player of players) await this.watch(player);
      await work(players[0], players[1]);
      return undefined;
    });
    return this.describe(failure);
  }

  /** The same with a probe, which stands at the moment. */
  async probe({ scenario, tick }: Moment, work: (call: CallProbe) => Promise<void>) {
    const folder = dirname(this.executor.loaded.bundlePath);
    this.probePath ??= await bundlePeerRuntime(ownFile('harness/audit/probe'), folder);
    const url = pathToFileURL(this.probePath).href;
    return this.play(scenario, Infinity, async (player) => {
      await player.advanceTo(tick);
      const { script, isRefereed } = player;
      const options: ProbeOptions = { fields: this.fields, script, isRefereed };
      await player.request('extend', { url, options });
      // Nothing reads the observations that a restore makes.
      await work(
        (method, argument) => player.request('callExtension', { method, argument }, []) as never,
      );
    });
  }

  trialOf(scenario: Scenario): Trial {
    const { defect } = this;
    return { property: 'audit', scenario, plan: null, defect, exact: false, engine: undefined };
  }

  private async watch(player: Player): Promise<void> {
    await player.call('watchFields', this.pathsOf([...this.fields.keys()]));
  }

  /** A digest for each of `fields`, which is 0 where no live entity has it. */
  async read(player: Player): Promise<Int32Array> {
    return (await player.call('readFields')) as Int32Array;
  }

  pathsOf(fields: readonly number[]): string[] {
    return fields.map((field) => this.fields[field].path);
  }

  /** @param fields Indexes into `fields`. */
  async mutate(player: Player, fields: readonly number[]): Promise<boolean> {
    this.changed = fields;
    return (await player.call('mutateField', this.pathsOf(fields), 0)) as boolean;
  }

  private describe(failure: Failure | undefined): string | undefined {
    if (!failure) return undefined;
    const { length } = this.changed;
    const fields = length > NAMED_MAX ? `${length} fields` : this.pathsOf(this.changed).join(', ');
    const how = failure.kind === 'hang' ? 'hung' : 'threw';
    return `With ${fields || 'nothing'} changed, the simulation ${how}: ${failure.peerError?.message}`;
  }
}
