import type { Player } from '../contract/property.js';
import type { TimedCommand } from '../contract/scenario.js';
import { commandsBetween } from '../contract/scenario.js';
import type { Command } from '../contract/simulation.js';
import { hasRoles } from '../contract/simulation.js';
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
  hasLegalCommands: boolean;
  /** Starts a new peer, for the rest of the trial. */
  startNewPeer(): Promise<PeerConnection>;
}

export type Script = Pick<
  Stretch,
  'inputs' | 'commands' | 'localCommands' | 'faults' | 'dropsIllegal' | 'rollbackTicks'
>;

interface Circumstances {
  inbox?: TimedMessage[];
  /** In place of the player's own. */
  script?: Script;
  /** Where the other peer has decided what is legal, the commands that it left out. */
  refused?: readonly TimedCommand[];
}

/** Drives one peer's simulation of one match. */
export class RemotePlayer implements Player {
  tick = 0;
  readonly observations: PeerObservation[] = [];
  /** What is legal depends on the messages that have come, so it is asked in every play. */
  asksWhatIsLegal = false;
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
  async create(): Promise<string[]> {
    this.tick = 0;
    this.isLive = true;
    const firstSerial = this.side.outcome.logs[this.options.index].length;
    const methods = await this.request('create', { ...this.options, firstSerial });
    this.asksWhatIsLegal = this.side.hasLegalCommands && hasRoles(new Set(methods));
    return methods;
  }

  async advanceTo(tick: number, commands?: TimedCommand[]): Promise<void> {
    // Local commands and faults name what the scenario's own commands made.
    const { inputs } = this.script;
    const dropsIllegal = this.side.hasLegalCommands;
    const script = commands && { inputs, commands, localCommands: [], faults: [], dropsIllegal };
    await this.play(tick, { script });
  }

  async advanceWithRollback(tick: number, rollbackTicks: number): Promise<void> {
    this.note(`rollback by ${counted(rollbackTicks, 'tick')} on every tick, starting`);
    await this.play(tick, { script: { ...this.script, rollbackTicks } });
  }

  stopInputs(): void {
    this.script = { ...this.script, inputs: {} };
  }

  /** Gives the messages that the simulation sent, and the commands that it found illegal. */
  async play(toTick: number, { inbox = [], script = this.script, refused }: Circumstances) {
    const fromTick = this.tick;
    if (toTick <= fromTick) return { sent: [], illegal: [] };
    const due = (list: TimedCommand[]) => commandsBetween(list, fromTick, toTick);
    const inputs = { ...script.inputs };
    for (const { tick, type, args } of Object.keys(inputs).length > 0 ? script.commands : []) {
      if (tick <= fromTick && Object.hasOwn(inputs, type)) inputs[type] = args;
    }
    this.tick = toTick;
    const commands = due(script.commands).filter((command) => !refused?.includes(command));
    const result = await this.request('play', {
      toTick,
      inbox,
      inputs,
      dropsIllegal: script.dropsIllegal || (this.asksWhatIsLegal && !refused),
      rollbackTicks: script.rollbackTicks,
      commands,
      localCommands: due(script.localCommands),
      faults: due(script.faults),
    });
    const illegal = result.illegal.map((place) => commands[place]);
    for (const command of illegal) this.side.outcome.illegal.push(command);
    return { sent: result.sent, illegal };
  }

  legalCommands(): Promise<readonly Command[]> {
    return this.request('legalCommands', undefined);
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
    // A property that caught the subject's throw must not pass.
    if (this.side.peer.error) throw this.side.peer.error;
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
