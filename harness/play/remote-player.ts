import type { Player } from '../contract/property.js';
import type { TimedCommand } from '../contract/scenario.js';
import type { Watchdog } from '../drivers/node/peer-process.js';
import type { Seat } from '../drivers/seat.js';
import type {
  MatchOptions,
  PeerCalls,
  Sighting,
  Stretch,
  TimedMessage,
} from '../runtime/protocol.js';
import type { Tally } from './tally.js';

/** What a seat keeps through all the matches of one check. */
export interface Station {
  seat: Seat;
  watchdog: Watchdog;
  tally: Tally;
  /** Every observation of this peer. Its index is its serial. */
  log: Sighting[];
}

export type Script = Pick<Stretch, 'commands' | 'localCommands' | 'faults'>;

/** Drives one peer's simulation of one match. */
export class RemotePlayer implements Player {
  tick = 0;
  methods: readonly string[] = [];
  readonly observations: Sighting[] = [];
  private isLive = false;

  constructor(
    private readonly station: Station,
    private readonly options: Omit<MatchOptions, 'firstSerial'>,
    private readonly script: Script,
  ) {}

  get latest(): Sighting {
    return this.observations[this.observations.length - 1];
  }

  async create(): Promise<void> {
    this.tick = 0;
    this.isLive = true;
    const firstSerial = this.station.log.length;
    this.methods = await this.request('create', { ...this.options, firstSerial });
  }

  async advanceTo(tick: number, commands?: TimedCommand[]): Promise<void> {
    // Local commands and faults name what the scenario's own commands made.
    await this.play(tick, [], commands && { commands, localCommands: [], faults: [] });
  }

  /** Returns the messages that the simulation sent. */
  async play(toTick: number, inbox: TimedMessage[], script = this.script): Promise<TimedMessage[]> {
    const fromTick = this.tick;
    if (toTick <= fromTick) return [];
    const due = (list: TimedCommand[]) =>
      list.filter(({ tick }) => tick > fromTick && tick <= toTick);
    this.tick = toTick;
    return this.request('play', {
      toTick,
      inbox,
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
    if (instance === 'new') await this.station.seat.admitVisitor(this.station.watchdog);
    await this.create();
    this.note(instance === 'new' ? 'new module instance' : 'new simulation');
  }

  call(method: string, ...args: unknown[]): Promise<unknown> {
    // Every match of such a subject ends so, which makes it no event.
    if (method !== 'drain') this.note(method);
    return this.request('call', { method, args });
  }

  async observe(): Promise<Sighting> {
    await this.request('observe', undefined);
    return this.latest;
  }

  async dispose(): Promise<void> {
    if (!this.isLive) return;
    this.isLive = false;
    const { probes, effects, slowestCallMs } = await this.request('dispose', undefined);
    const { tally } = this.station;
    for (const [probe, times] of probes) tally.reached(probe, times);
    for (const effect of effects) tally.effects.add(effect);
    tally.slowestCallMs = Math.max(tally.slowestCallMs, slowestCallMs);
  }

  private note(action: string): void {
    this.station.tally.events.push({ tick: this.tick, peer: this.options.index, action });
  }

  private async request<Name extends keyof PeerCalls>(
    name: Name,
    argument: Parameters<PeerCalls[Name]>[0],
  ): Promise<ReturnType<PeerCalls[Name]>> {
    const { seat, watchdog, log } = this.station;
    const known = log.length;
    try {
      return await seat.process.request(name, argument, watchdog, log);
    } finally {
      for (let serial = known; serial < log.length; serial++) this.observations.push(log[serial]);
    }
  }
}
