import { isProcessDifference } from '../contract/differences.js';
import type { PeerIndex, Peers, Property, Violation } from '../contract/property.js';
import type { Trial } from '../contract/trial.js';
import type { Launch, Watchdog } from '../drivers/node/peer-process.js';
import { bothPeers, PeerFailure } from '../drivers/peer-failure.js';
import { type Isolation, Seat } from '../drivers/seat.js';
import type { LoadedSubject } from '../load/loaded-subject.js';
import type { Focus, Sighting } from '../runtime/protocol.js';
import type { Station } from './remote-player.js';
import { Tally } from './tally.js';
import { TrialPeers } from './trial-peers.js';

export interface PlayOptions {
  isolation: Isolation;
  /** Default: the table's own. */
  timeoutMs?: number;
  /** Have the peers name each call, which locates a hang or a death. */
  announce?: boolean;
  suspect?: Watchdog['suspect'];
  focus?: readonly Focus[];
  traceCallSites?: boolean;
  showOutput?: boolean;
  /** Play the first peer in a process that has played nothing yet, whatever the isolation. */
  newFirstPeer?: boolean;
}

export interface Outcome {
  failure: Violation | PeerFailure | undefined;
  tally: Tally;
  /** Each peer's observations, by serial. */
  logs: readonly [Sighting[], Sighting[]];
  methods: readonly string[];
}

/** Two seats at which trials of one subject are played, one after another. */
export class Table {
  /** How many trials have been played here. */
  plays = 0;
  /** The slowest call that has returned here. */
  slowestCallMs = 0;
  latestTally = new Tally();
  private readonly seats: readonly [Seat, Seat];

  constructor(
    readonly loaded: LoadedSubject,
    readonly timeoutMs: number,
  ) {
    this.seats = [new Seat(loaded.bundlePath), new Seat(loaded.bundlePath)];
  }

  /** Checks the trial's property. */
  play(trial: Trial, options: PlayOptions): Promise<Outcome> {
    const property = this.loaded.properties.find(({ name }) => name === trial.property) as Property;
    return this.use(trial, options, (peers) =>
      property.check(peers, trial.scenario, structuredClone(trial.plan)),
    );
  }

  /** Gives `drive` two peers in the trial's environment, and disposes of what it leaves live. */
  async use(
    trial: Trial,
    options: PlayOptions,
    drive: (peers: Peers) => Promise<Violation | undefined>,
  ): Promise<Outcome> {
    this.plays++;
    const { timeoutMs = this.timeoutMs, announce = false, focus = [] } = options;
    const watchdog = { timeoutMs, announce, suspect: options.suspect };
    const tally = new Tally();
    this.latestTally = tally;
    const station = (seat: Seat): Station => ({ seat, watchdog, tally, log: [] });
    const stations = [station(this.seats[0]), station(this.seats[1])] as const;
    const peers = new TrialPeers(this.loaded.subject, trial, stations, focus);
    let failure: Outcome['failure'];
    try {
      await bothPeers(
        this.seats.map((seat, index) =>
          seat.prepare(
            this.launchFor(index as PeerIndex, trial, options),
            options.isolation,
            watchdog,
          ),
        ),
      );
      if (options.newFirstPeer) await this.seats[0].admitVisitor(watchdog);
      await peers.playHistory();
      failure = await drive(peers);
    } catch (error) {
      if (!(error instanceof PeerFailure)) throw error;
      failure = error;
    } finally {
      await peers.endMatch().catch((error) => {
        if (error instanceof PeerFailure) failure ??= error;
      });
      for (const seat of this.seats) seat.dismissVisitor();
    }
    this.slowestCallMs = Math.max(this.slowestCallMs, tally.slowestCallMs);
    return { failure, tally, logs: [stations[0].log, stations[1].log], methods: peers.methods };
  }

  close(): void {
    for (const seat of this.seats) seat.close();
  }

  private launchFor(peer: PeerIndex, { scenario, engine }: Trial, options: PlayOptions): Launch {
    const isSecond = peer === 1;
    return {
      peer,
      runtimePath: this.loaded.runtimePath,
      engine: isSecond ? engine?.path : undefined,
      showOutput: options.showOutput ?? false,
      environment: {
        differences: isSecond ? scenario.differences.filter(isProcessDifference) : [],
        settings: isSecond ? scenario.environment : {},
        traceCallSites: isSecond && (options.traceCallSites ?? false),
      },
    };
  }
}

/** Runs `work` at a new table, and ends its peers afterwards. */
export async function withTable<Result>(
  loaded: LoadedSubject,
  timeoutMs: number,
  work: (table: Table) => Promise<Result>,
): Promise<Result> {
  const table = new Table(loaded, timeoutMs);
  try {
    return await work(table);
  } finally {
    table.close();
  }
}
