import { checkpointTicksOf, unhashedOf } from '../contract/defaults.js';
import type {
  FaultOutcome,
  Match,
  Observation,
  PeerIndex,
  Peers,
  Violation,
} from '../contract/property.js';
import type { MatchScript, Scenario, TimedCommand } from '../contract/scenario.js';
import type { Subject } from '../contract/subject.js';
import type { Trial } from '../contract/trial.js';
import { bothPeers, PeerFailure } from '../drivers/peer-failure.js';
import { InputError } from '../plumbing/input-error.js';
import type { Focus, Sighting } from '../runtime/protocol.js';
import { compare } from './compare.js';
import { LivePair } from './live-pair.js';
import { RemotePlayer, type Script, type Station } from './remote-player.js';
import { samplePaths } from './sample-paths.js';

/** Building named state is dear for a subject with `stateBytes()`, so one match in this many does. */
const MATCHES_PER_STATE_SAMPLE = 4;

function asMisapplied(command: TimedCommand): TimedCommand[] {
  if (command.fault === 'missed') return [];
  return command.fault === 'doubled' ? [command, structuredClone(command)] : [command];
}

/** The two peers for the length of one check. */
export class TrialPeers implements Peers {
  readonly checkpointTicks: number;
  /** The simulation's methods, once one has been created. */
  methods: readonly string[] = [];
  private players: RemotePlayer[] = [];

  constructor(
    private readonly subject: Subject,
    private readonly trial: Trial,
    private readonly stations: readonly [Station, Station],
    private readonly focus: readonly Focus[],
  ) {
    this.checkpointTicks = checkpointTicksOf(subject);
  }

  has(method: string): boolean {
    if (this.methods.length === 0) {
      throw new InputError(`${this.trial.property} calls has() before it has started a match.`);
    }
    return this.methods.includes(method);
  }

  async playHistory(): Promise<void> {
    const { scenario } = this.trial;
    if (!scenario.differences.includes('history')) return;
    for (const [index, earlier] of scenario.history.entries()) {
      const localCommands =
        (scenario.differences.includes('local-commands') && earlier.localCommands) || [];
      const script = { commands: earlier.commands, localCommands, faults: [] };
      const player = this.playerFor(1, scenario, earlier, script);
      this.players = [player];
      try {
        await player.create();
        await player.advanceTo(earlier.ticks);
        await player.dispose();
      } catch (error) {
        if (error instanceof PeerFailure) error.historyIndex = index;
        throw error;
      }
      this.stations[1].tally.effects.add('history');
    }
  }

  async start(scenario: Scenario, options: { faultyPeer?: PeerIndex } = {}): Promise<Match> {
    await this.endMatch();
    const seatPlayer = (index: PeerIndex) => {
      const isFaulty = index === options.faultyPeer;
      const hasLocals = index === 1 && scenario.differences.includes('local-commands');
      return this.playerFor(index, scenario, scenario, {
        commands: isFaulty ? scenario.commands.flatMap(asMisapplied) : scenario.commands,
        localCommands: hasLocals ? scenario.localCommands : [],
        faults: isFaulty ? scenario.faults : [],
      });
    };
    const players = [seatPlayer(0), seatPlayer(1)] as const;
    this.players = [...players];
    await bothPeers(players.map((player) => player.create()));
    this.methods = players[0].methods;
    return new LivePair(players, scenario, this);
  }

  async endMatch(): Promise<void> {
    await bothPeers(this.players.splice(0).map((player) => player.dispose()));
  }

  compare(first: Observation, second: Observation): Violation | undefined {
    return compare(first as Sighting, second as Sighting, this.stations[0].tally);
  }

  async differingPaths(match: Match): Promise<{ hashed: string[]; unhashed: string[] }> {
    // Two whole copies of a large state would take gigabytes, so only parts that differ are fetched.
    const { players } = match as LivePair;
    const [own, other] = await bothPeers(players.map((player) => player.digestParts()));
    const equalParts = new Set([...own.keys()].filter((id) => own.get(id) === other.get(id)));
    const [first, second] = await bothPeers(players.map((player) => player.state(equalParts)));
    const patterns = unhashedOf(this.subject, this.trial.scenario.mode);
    return samplePaths(first, second, patterns, this.trial.exact);
  }

  reached(probe: string): void {
    this.stations[0].tally.reached(probe);
  }

  recordFault(outcome: FaultOutcome): void {
    this.stations[0].tally.faults.push(outcome);
  }

  private playerFor(index: PeerIndex, scenario: Scenario, match: MatchScript, script: Script) {
    const differences = index === 1 ? scenario.differences : [];
    const options = {
      index,
      differences,
      seed: match.seed,
      setup: match.setup,
      mode: match.mode,
      defect: this.trial.defect,
      exact: this.trial.exact,
      frames: differences.includes('frames') ? scenario.frames : [],
      focus: this.focus.filter(({ peer }) => peer === index),
      sampleTick: match.seed % MATCHES_PER_STATE_SAMPLE === 0 ? match.ticks : undefined,
    };
    return new RemotePlayer(this.stations[index], options, script);
  }
}
