import type { Observation, Player, Violation } from '../contract/property.js';
import type { TimedCommand } from '../contract/scenario.js';
import { hasRoles } from '../contract/simulation.js';
import { type PeerConnection, PeerError, type Watchdog } from '../drivers/peer-connection.js';
import { InputError } from '../plumbing/input-error.js';
import { counted } from '../plumbing/text.js';
import type {
  MatchOptions,
  PeerCalls,
  PeerObservation,
  PlayRequest,
  Ruling,
} from '../runtime/protocol.js';
import { isRead } from '../runtime/protocol.js';
import { type Arrival, type Script, type SentMessage, stretchOf } from '../runtime/tick.js';
import { firstViolationOf, pairsOf } from './compare.js';
import type { Outcome } from './outcome.js';
import type { Trace, Traces } from './traces.js';

/** One machine's part in a trial: its peer, and where its results go. */
export interface Side {
  peer: PeerConnection;
  /** Given where it shares that process with other peers. */
  seat?: number;
  watchdog: Watchdog;
  outcome: Outcome;
  /** Given if the trial may use the traces of earlier ones. */
  traces: Traces | undefined;
  /** Play on after a departure. */
  playsOn: boolean | undefined;
  /** Whether its branches are those of today's game. */
  isCovered: boolean;
  /** Starts a new peer, for the rest of the trial. */
  startNewPeer(): Promise<PeerConnection>;
}

/** Command → what the leader played in its place, if anything. */
export type Rulings = Map<TimedCommand, TimedCommand | undefined>;

interface Circumstances extends Pick<PlayRequest, 'isRefereed' | 'rollbackTicks' | 'stops'> {
  inbox?: Arrival[];
  /** In place of the player's own. */
  script?: Script;
  /** The leader's, which this one obeys. */
  rulings?: Rulings;
  /** By tick. */
  reference?: readonly Observation[];
}

/**
 * Drives one peer's simulation of one match. Where an earlier trial has left the trace of just this
 * play, it is served from that, and the peer is troubled only once something is asked of it.
 */
export class RemotePlayer implements Player {
  tick = 0;
  readonly observations: PeerObservation[] = [];
  readonly rulings: Rulings = new Map();
  methods: string[] = [];
  getsInputs = true;
  private isLive = false;
  /** Until something other than playing on is done to it. */
  private isPlain = true;
  private trace: Trace | undefined;
  private readonly key: unknown;

  /** @param hasLegalCommands Whether the subject has. */
  constructor(
    readonly side: Side,
    private readonly options: Omit<MatchOptions, 'firstSerial'>,
    readonly script: Script & { ticks: number },
    private readonly hasLegalCommands: boolean,
  ) {
    this.key = [side.peer.launch, options, script];
  }

  get latest(): PeerObservation {
    return this.observations[this.observations.length - 1];
  }

  get isAway(): boolean {
    return !this.isLive && !this.trace;
  }

  /** What is legal depends on the messages that have come, so it is asked in every play. */
  get isRefereed(): boolean {
    return this.hasLegalCommands && hasRoles(new Set(this.methods));
  }

  /** @param tick The one after which it joins a session. */
  async create(tick = 0): Promise<void> {
    this.tick = tick;
    this.trace = this.isPlain ? this.side.traces?.find(this.key) : undefined;
    if (this.trace) this.record(this.trace.observations[0]);
    this.methods = this.trace?.methods ?? (await this.createLive(this.log.length, tick));
  }

  async advanceTo(tick: number, commands?: TimedCommand[]): Promise<void> {
    // Local commands and faults name what the scenario's own commands made.
    const script = commands && { ...this.script, commands, localCommands: [], faults: [] };
    const isRefereed = script ? this.hasLegalCommands : this.isRefereed;
    await this.play(tick, { script, isRefereed });
  }

  async advanceWithRollback(tick: number, rollbackTicks: number): Promise<void> {
    await this.play(tick, { rollbackTicks });
  }

  async follow(reference: readonly Observation[], tick: number, rollbackTicks?: number) {
    const known = this.observations.length;
    const departure = (): Violation | undefined => {
      const pairs = pairsOf(reference, this.observations.slice(known));
      return firstViolationOf(pairs, this.side.outcome);
    };
    try {
      await this.play(tick, {
        reference,
        rollbackTicks,
        stops: !this.side.playsOn,
        isRefereed: this.isRefereed,
      });
    } catch (error) {
      // A throw that follows a difference is a symptom of it.
      return departure() ?? Promise.reject(error);
    }
    return departure();
  }

  /** Gives the messages that the simulation sent. */
  async play(toTick: number, given: Circumstances): Promise<SentMessage[]> {
    const { inbox = [], script = this.script, reference, rulings: obeyed, ...manner } = given;
    const { tick: fromTick, trace } = this;
    if (toTick <= fromTick) return [];
    const isPlain = script === this.script && !manner.rollbackTicks && !manner.isRefereed;
    const last = trace?.observations[toTick];
    if (trace && isPlain && last && isRead(last)) {
      for (const seen of trace.observations.slice(fromTick + 1, toTick + 1)) this.record(seen);
      this.tick = toTick;
      return [];
    }
    await this.goLive(isPlain);
    if (manner.rollbackTicks)
      this.note(`rollback by ${counted(manner.rollbackTicks, 'tick')} on every tick`);
    const stretch = { ...stretchOf(script, fromTick, toTick), inbox };
    if (!this.getsInputs) stretch.inputs = {};
    for (const command of stretch.commands) this.rulings.delete(command);
    if (obeyed?.size)
      stretch.commands = stretch.commands.flatMap((one) =>
        obeyed.has(one) ? (obeyed.get(one) ?? []) : one,
      );
    const expected = reference?.slice(fromTick, toTick + 1);
    const expect = expected && Float64Array.from(expected, ({ digest }) => digest);
    const keep = ({ place, instead }: Ruling) => {
      const { tick } = stretch.commands[place];
      this.rulings.set(stretch.commands[place], instead && { tick, ...instead });
    };
    try {
      const { tick, sent, rulings } = await this.request('play', { stretch, expect, ...manner });
      rulings.forEach(keep);
      this.tick = tick;
      return sent;
    } catch (error) {
      if (error instanceof PeerError && error.details.place?.ruling)
        keep(error.details.place.ruling);
      throw error;
    }
  }

  state(partsLeftOut?: ReadonlySet<string>): Promise<unknown> {
    return this.ask('state', partsLeftOut);
  }

  digestParts(): Promise<Map<string, number>> {
    return this.ask('digestParts', undefined);
  }

  snapshot(): Promise<unknown> {
    return this.call('snapshot');
  }

  async restore(snapshot: unknown, tick: number): Promise<void> {
    await this.goLive();
    this.tick = tick;
    this.note('restore');
    await this.ask('restore', { snapshot, tick });
  }

  async restart(instance: 'same' | 'new'): Promise<void> {
    await this.dispose();
    this.isPlain = false;
    if (instance === 'new' && this.side.seat !== undefined)
      await this.request('forgetInstance', undefined);
    else if (instance === 'new') this.side.peer = await this.side.startNewPeer();
    await this.create();
    this.note(instance === 'new' ? 'new module instance' : 'new simulation');
  }

  call(method: string, ...args: unknown[]): Promise<unknown> {
    // Every match of such a subject ends so, which makes it no event.
    if (method !== 'drain') this.note(method);
    return this.ask('call', { method, args });
  }

  async observe(): Promise<PeerObservation> {
    await this.ask('observe', undefined);
    return this.latest;
  }

  /** @param wasCompared False for an earlier match, whose reach does not count. */
  async dispose(wasCompared = true): Promise<void> {
    const { outcome, traces, peer } = this.side;
    if (this.trace) outcome.add(this.trace.usage);
    this.trace = undefined;
    if (!this.isLive) return;
    this.isLive = false;
    const usage = await this.request('dispose', undefined);
    if (!this.side.isCovered) usage.branches = [];
    outcome.charge(usage);
    outcome.add(wasCompared ? usage : { ...usage, branches: [], endTick: undefined });
    // A property that caught the subject's throw must not pass.
    if (peer.error) throw peer.error;
    const { observations, methods } = this;
    const isWhole = observations.length === this.script.ticks + 1;
    if (wasCompared && this.isPlain && isWhole && !hasRoles(new Set(methods)))
      traces?.keep(this.key, { observations, methods, usage });
  }

  private get log(): PeerObservation[] {
    const { logs } = this.side.outcome;
    while (logs.length <= this.options.index) logs.push([]);
    return logs[this.options.index];
  }

  private createLive(
    firstSerial: number,
    startTick: number,
    log?: PeerObservation[],
  ): Promise<string[]> {
    this.isLive = true;
    return this.request('create', { ...this.options, firstSerial, startTick }, log);
  }

  /** Has the peer play what has so far been served from a trace. */
  private async goLive(staysPlain = false): Promise<void> {
    if (this.isAway)
      throw new InputError(
        `A property uses peer ${this.options.index} on tick ${this.tick}, when it is away. Check isAway first.`,
      );
    this.isPlain &&= staysPlain;
    if (!this.trace) return;
    this.trace = undefined;
    await this.createLive(this.observations[0].serial, 0, []);
    const stretch = stretchOf(this.script, 0, this.tick);
    await this.request('play', { stretch, expect: new Float64Array() }, []);
  }

  private note(action: string): void {
    this.side.outcome.events.push({ tick: this.tick, peer: this.options.index, action });
  }

  record(seen: PeerObservation): void {
    const { log } = this;
    const serial = log.length;
    log.push(seen.serial === serial ? seen : { ...seen, serial });
    this.observations.push(log[serial]);
  }

  private async ask<Name extends keyof PeerCalls>(
    name: Name,
    argument: Parameters<PeerCalls[Name]>[0],
  ): Promise<ReturnType<PeerCalls[Name]>> {
    await this.goLive();
    return this.request(name, argument);
  }

  /** @param aside Takes the observations, if they are known already. */
  async request<Name extends keyof PeerCalls>(
    name: Name,
    argument: Parameters<PeerCalls[Name]>[0],
    aside?: PeerObservation[],
  ): Promise<ReturnType<PeerCalls[Name]>> {
    const made: PeerObservation[] = [];
    try {
      const { peer, watchdog, seat } = this.side;
      return await peer.request(name, argument, watchdog, aside ?? made, seat);
    } finally {
      for (const seen of made) this.record(seen);
    }
  }
}
