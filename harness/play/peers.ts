import { isDeepStrictEqual } from 'node:util';
import { HAS_DIGEST } from '../contract/driver-link.js';
import type {
  FaultOutcome,
  Match,
  Observation,
  PeerIndex,
  Peers,
  Violation,
} from '../contract/property.js';
import type { MatchScript, Scenario, TimedCommand, Trial } from '../contract/scenario.js';
import { faultTicksOf } from '../contract/scenario.js';
import type { Subject } from '../contract/subject.js';
import { checkpointTicksOf, isInput, unhashedOf } from '../contract/subject.js';
import type { Draws } from '../differences/shim.js';
import { bothPeers, PeerError } from '../drivers/peer-connection.js';
import { InputError } from '../plumbing/input-error.js';
import type { Focus, PeerObservation } from '../runtime/protocol.js';
import { sameState } from '../state/compare-classes.js';
import { samplePaths } from '../state/sample-paths.js';
import { showValue } from '../state/show-value.js';
import { compare } from './compare.js';
import type { FailureFacts } from './failure.js';
import { PairedMatch } from './match.js';
import type { Outcome } from './outcome.js';
import type { Script, Side } from './player.js';
import { RemotePlayer } from './player.js';

/** Building named state is dear for a subject with `stateBytes()`, so one match in this many does. */
const MATCHES_PER_STATE_SAMPLE = 4;

/** The commands as a faulty peer gets them. An input is held, so a change that it misses comes a tick late. */
function asMisapplied(subject: Subject, commands: TimedCommand[]): TimedCommand[] {
  const given = commands.flatMap((command, place) => {
    if (command.fault === 'doubled') return [command, structuredClone(command)];
    if (command.fault !== 'missed') return command;
    const isReplaced = commands
      .slice(place + 1)
      .some(({ tick, type }) => tick === command.tick && type === command.type);
    return isInput(subject, command) && !isReplaced ? { ...command, tick: command.tick + 1 } : [];
  });
  return given.sort((a, b) => a.tick - b.tick);
}

/** Two whole copies of a large state would take gigabytes, so only parts that differ are fetched. */
async function differingParts(players: readonly RemotePlayer[]): Promise<unknown[]> {
  const [own, other] = await bothPeers(players.map((player) => player.digestParts()));
  const equalParts = new Set([...own.keys()].filter((id) => own.get(id) === other.get(id)));
  return bothPeers(players.map((player) => player.state(equalParts)));
}

/** The two peers for the length of one trial, as its property drives them. */
export class TrialPeers implements Peers {
  readonly checkpointTicks: number;
  private readonly outcome: Outcome;
  private players: RemotePlayer[] = [];
  private match: { scenario: Scenario; faultyPeer?: PeerIndex } | undefined;
  private keptStates: unknown[] | undefined;

  constructor(
    private readonly subject: Subject,
    private readonly trial: Trial,
    private readonly sides: readonly Side[],
    private readonly options: {
      focus?: readonly Focus[];
      keepsStates?: string;
      observesFromTick?: number;
    },
    private readonly draws: Omit<Draws, 'stream'>,
  ) {
    this.checkpointTicks = checkpointTicksOf(subject);
    this.outcome = sides[0].outcome;
  }

  has(method: string): boolean {
    if (this.outcome.methods.length === 0) {
      throw new InputError(`${this.trial.property} calls has() before it has started a match.`);
    }
    return this.outcome.methods.includes(method);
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
        await player.dispose(false);
      } catch (error) {
        if (error instanceof PeerError) error.details.historyIndex = index;
        throw error;
      }
      this.outcome.effects.add('history');
    }
  }

  async start(scenario: Scenario, options: { faultyPeer?: PeerIndex } = {}): Promise<Match> {
    await this.endMatch();
    this.match = { scenario, ...options };
    const playerOn = (index: PeerIndex) => {
      const isFaulty = index === options.faultyPeer;
      const hasLocals = index === 1 && scenario.differences.includes('local-commands');
      return this.playerFor(
        index,
        scenario,
        scenario,
        {
          commands: isFaulty ? asMisapplied(this.subject, scenario.commands) : scenario.commands,
          localCommands: hasLocals ? scenario.localCommands : [],
          faults: isFaulty ? scenario.faults : [],
        },
        isFaulty ? Math.min(...faultTicksOf(scenario)) : undefined,
      );
    };
    const players = [playerOn(0), playerOn(1)] as const;
    this.players = [...players];
    const [first, second] = await bothPeers(players.map((player) => player.create()));
    this.outcome.methods = first;
    if (first.includes(HAS_DIGEST) !== second.includes(HAS_DIGEST)) {
      throw new InputError(
        'One peer\'s program offers "digest" and the other\'s does not. To compare their states instead, return { ...game, state: () => game.state() } from create.',
      );
    }
    const onDifference =
      this.options.keepsStates === 'at-once' ? () => this.keepStates() : undefined;
    return new PairedMatch(players, scenario, this, onDifference);
  }

  async startAlone(): Promise<RemotePlayer> {
    const { scenario } = this.trial;
    const { commands } = scenario;
    const player = this.playerFor(0, scenario, scenario, {
      commands,
      localCommands: [],
      faults: [],
    });
    this.players = [player];
    this.outcome.methods = await player.create();
    return player;
  }

  async endMatch(): Promise<void> {
    await bothPeers(this.players.splice(0).map((player) => player.dispose()));
  }

  compare(first: Observation, second: Observation): Violation | undefined {
    return compare(first as PeerObservation, second as PeerObservation, this.outcome);
  }

  async differingPaths(match: Match): Promise<{ hashed: string[]; unhashed: string[] }> {
    const [first, second] = await differingParts((match as PairedMatch).players);
    const patterns = unhashedOf(this.subject, this.trial.scenario.mode);
    return samplePaths(first, second, patterns, this.trial.exact);
  }

  /** The states as they were when this was first called while they differed. */
  async keepStates(): Promise<unknown[] | undefined> {
    const [first, second] = this.players.map(({ latest }) => latest);
    if (second && !sameState(first, second)) this.keptStates ??= await differingParts(this.players);
    return this.keptStates;
  }

  /** What the case does not tell of the last match: what its property added, and what the peers said. */
  matchEvents(): FailureFacts['events'] {
    if (!this.match) return [];
    const { scenario, faultyPeer } = this.match;
    const added = (list: 'commands' | 'faults', kind: 'command' | 'fault', peer: number) => {
      const known = this.trial.scenario[list];
      const isKnown = (command: TimedCommand) =>
        known.some(
          (other) =>
            other === command || (other.tick === command.tick && isDeepStrictEqual(other, command)),
        );
      return scenario[list] === known
        ? []
        : scenario[list]
            .filter((command) => !isKnown(command))
            .map(({ tick, type, args }) => ({
              tick,
              peer,
              kind,
              action: args === undefined ? type : `${type} ${showValue(args).text}`,
            }));
    };
    const said = this.players
      .flatMap(({ observations }) => observations)
      .flatMap(({ tick, peer, detected, repaired }) => [
        ...(detected === undefined
          ? []
          : [{ tick, peer, kind: 'detection' as const, action: detected }]),
        ...(repaired === undefined
          ? []
          : [{ tick, peer, kind: 'repair' as const, action: repaired }]),
      ]);
    return [
      ...added('commands', 'command', 0),
      ...(faultyPeer === undefined ? [] : added('faults', 'fault', faultyPeer)),
      ...said,
    ].sort((a, b) => a.tick - b.tick);
  }

  reached(probe: string): void {
    this.outcome.reached(probe);
  }

  recordFault(outcome: FaultOutcome): void {
    this.outcome.faults.push(outcome);
  }

  private playerFor(
    index: PeerIndex,
    scenario: Scenario,
    match: MatchScript,
    script: Omit<Script, 'inputs'>,
    faultTick?: number,
  ) {
    const differences = index === 1 ? scenario.differences : [];
    const options = {
      index,
      differences,
      localPlayer: scenario.differences.includes('local-player')
        ? (scenario.localPlayers?.[index] ?? index)
        : 0,
      faultTick,
      observesFromTick: this.options.observesFromTick,
      seed: match.seed,
      draws: { ...this.draws, stream: match.stream ?? 0 },
      setup: match.setup,
      mode: match.mode,
      defect: this.trial.defect,
      exact: this.trial.exact,
      frames: differences.includes('frames') ? scenario.frames : [],
      focus: this.options.focus?.filter(({ peer }) => peer === index) ?? [],
      sampleTick: match.seed % MATCHES_PER_STATE_SAMPLE === 0 ? match.ticks : undefined,
    };
    return new RemotePlayer(this.sides[index], options, { ...script, inputs: match.inputs ?? {} });
  }
}
