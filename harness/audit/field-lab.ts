import type { Player } from '../contract/property.js';
import type { RegisteredField } from '../contract/registry.js';
import type { Scenario, TimedCommand, Trial } from '../contract/scenario.js';
import { haveEffect, type Played } from '../play/effects.js';
import type { Executor } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
import { InputError } from '../plumbing/input-error.js';

const METHODS = ['watchFields', 'readFields', 'surveyFields', 'mutateField', 'snapshot', 'restore'];
const NAMED_MAX = 24;

/** Plays scenarios on a peer whose simulation reports on the registry's fields. */
export class FieldLab {
  private readonly paths: string[];

  constructor(
    private readonly executor: Executor,
    readonly fields: readonly RegisteredField[],
    private readonly defect: string | undefined,
  ) {
    this.paths = fields.map(({ path }) => path);
  }

  /**
   * Gives `work` a player on tick 0. Returns how the subject failed, if it did.
   *
   * @param observesFromTick From here on, each tick has its hash, and each stretch its last digest.
   */
  async play(
    scenario: Scenario,
    observesFromTick: number,
    work: (player: Player) => Promise<void>,
  ): Promise<Failure | undefined> {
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
    return failure;
  }

  /** The same with a second peer, and with no observations. */
  async playOnTwo(
    scenario: Scenario,
    work: (player: Player, spare: Player) => Promise<void>,
  ): Promise<Failure | undefined> {
    const options = { isolation: 'warm', observesFromTick: Infinity } as const;
    const { failure } = await this.executor.use(this.trialOf(scenario), options, async (peers) => {
      const { players } = await peers.start(scenario);
      for (const player of players) await this.watch(player);
      await work(players[0], players[1]);
      return undefined;
    });
    return failure;
  }

  haveEffect(played: Played, isLeftOut: (command: TimedCommand) => boolean): Promise<boolean> {
    return haveEffect(this.executor, played, isLeftOut);
  }

  trialOf(scenario: Scenario): Trial {
    const { defect } = this;
    return { property: 'audit', scenario, plan: null, defect, exact: false, engine: undefined };
  }

  private async watch(player: Player): Promise<void> {
    await player.call('watchFields', this.paths);
  }

  /** A digest for each of `fields`, which is 0 where no live entity has it. */
  async read(player: Player): Promise<Int32Array> {
    return (await player.call('readFields')) as Int32Array;
  }

  pathsOf(fields: readonly number[]): string[] {
    return fields.map((field) => this.paths[field]);
  }

  /** @param fields Indexes into `fields`. */
  async mutate(player: Player, fields: readonly number[], variation: number): Promise<boolean> {
    return (await player.call('mutateField', this.pathsOf(fields), variation)) as boolean;
  }
}

/** @param changed The paths of the fields that the audit had changed. */
export function describeFailure(changed: readonly string[], { kind, peerError }: Failure): string {
  const fields = changed.length > NAMED_MAX ? `${changed.length} fields` : changed.join(', ');
  const how = kind === 'hang' ? 'hung' : 'threw';
  return `With ${fields || 'nothing'} changed, the simulation ${how}: ${peerError?.message}`;
}
