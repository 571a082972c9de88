import type { Player } from '../contract/property.js';
import type { TimedCommand } from '../contract/scenario.js';
import { commandsBetween } from '../contract/scenario.js';
import type { PeerConnection, Watchdog } from '../drivers/peer-connection.js';
import { counted } from '../plumbing/text.js';
import type {
  MatchOptions,
  PeerCalls,
  PeerObservation,
  Stretch,
  TimedMessage,
} from '../runtime/protocol.js';
import type { Outcome } from './outcome.js';
/** One side of a trial: its peer, and where its results go. */
export interface Side {
  peer: PeerConnection;
  watchdog: Watchdog;
  outcome: Outcome;
  /** Whether commands other than the scenario's own must be checked against `legalCommands`. */
  dropsIllegal: boolean;
  /** Starts a new peer, for the rest of the trial. */
  startNewPeer(): Promise<PeerConnection>;
}

export type Script = Pick<
  Stretch,
  'inputs' | 'commands' | 'localCommands' | 'faults' | 'dropsIllegal' | 'rollbackTicks'
>;

/** Drives one peer's simulation of one match. */
export class RemotePlayer implements Player {
  tick = 0;
  readonly observations: PeerObservation[] = [];
  private isLive = false;

  constructor(
    private readonly side: Side,
    private readonly options: Omit<MatchOptions, 'firstSerial'>,
    private script: Script,
  ) {}

  get latest(): PeerObservation {
    return this.observations[this.observations.length - 1];
  }

  /** Gives the names of the simulation's methods. */
  create(): Promise<string[]> {
    this.tick = 0;
    this.isLive = true;
    const firstSerial = this.side.outcome.logs[this.options.index].length;
    return this.request('create', { ...this.options, firstSerial });
  }

  async advanceTo(tick: number, commands?: TimedCommand[]): Promise<void> {
    // Local commands and faults name what the scenario's own commands made.
    const { inputs } = this.script;
    const { dropsIllegal } = this.side;
    await this.play(
      tick,
      [],
      commands && { inputs, commands, localCommands: [], faults: [], dropsIllegal },
    );
  }

  async advanceWithRollback(tick: number, rollbackTicks: number): Promise<void> {
    this.note(`rollback by ${counted(rollbackTicks, 'tick')} on every tick, starting`);
    await this.play(tick, [], { ...this.script, rollbackTicks });
  }

  stopInputs(): void {
    this.script = { ...this.script, inputs: {} };
  }

  /** Returns the messages that the simulation sent. */
  async play(toTick: number, inbox: TimedMessage[], script = this.script): Promise<TimedMessage[]> {
    const fromTick = this.tick;
    if (toTick <= fromTick) return [];
    const due = (list: TimedCommand[]) => commandsBetween(list, fromTick, toTick);
    const inputs = { ...script.inputs };
    for (const { tick, type, args } of Object.keys(inputs).length > 0 ? script.commands : []) {
      if (tick <= fromTick && Object.hasOwn(inputs, type)) inputs[type] = args;
    }
    this.tick = toTick;
    return this.request('play', {
      toTick,
      inbox,
      inputs,
      dropsIllegal: script.dropsIllegal,
      rollbackTicks: script.rollbackTicks,
      commands: due(script.commands),
      localCommands: due(script.localCommands),
      faults: due(script.faults),
    });
  }

  state(partsLeftOut?: ReadonlySet<string>): Promise<unknown> {
    return this.request('state', partsLeftOut);
  }

  digestParts(): Promise<Map<string, number>> {
    return this.request('digestParts', undefined);
  }

  snapshot(): Promise<unknown> {
    return this.call('snapshot');
  }

  restore(snapshot: unknown, tick: number): Promise<void> {
    this.tick = tick;
    this.note('restore');
    return this.request('restore', { snapshot, tick });
  }

  async restart(instance: 'same' | 'new'): Promise<void> {
    await this.dispose();
    if (instance === 'new') this.side.peer = await this.side.startNewPeer();
    await this.create();
    this.note(instance === 'new' ? 'new module instance' : 'new simulation');
  }

  call(method: string, ...args: unknown[]): Promise<unknown> {
    // Every match of such a subject ends so, which makes it no event.
    if (method !== 'drain') this.note(method);
    return this.request('call', { method, args });
  }

  async observe(): Promise<PeerObservation> {
    await this.request('observe', undefined);
    return this.latest;
  }

  /** @param wasCompared False for an earlier match, whose reach does not count. */
  async dispose(wasCompared = true): Promise<void> {
    if (!this.isLive) return;
    this.isLive = false;
    const usage = await this.request('dispose', undefined);
    this.side.outcome.add(
      wasCompared ? usage : { ...usage, branches: new Uint8Array(), hasEnded: false },
    );
  }

  private note(action: string): void {
    this.side.outcome.events.push({ tick: this.tick, peer: this.options.index, action });
  }

  private async request<Name extends keyof PeerCalls>(
    name: Name,
    argument: Parameters<PeerCalls[Name]>[0],
  ): Promise<ReturnType<PeerCalls[Name]>> {
    const { peer, watchdog, outcome } = this.side;
    const log = outcome.logs[this.options.index];
    const known = log.length;
    try {
      return await peer.request(name, argument, watchdog, log);
    } finally {
      for (let serial = known; serial < log.length; serial++) this.observations.push(log[serial]);
    }
  }
}
