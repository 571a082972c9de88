import { HAS_DIGEST } from '../contract/driver-link.js';
import type { FaultOutcome, Match, Observation, Peers, Violation } from '../contract/property.js';
import type { MatchScript, Scenario, TimedCommand, Trial } from '../contract/scenario.js';
import { byTick, faultTicksOf, withoutFaults } from '../contract/scenario.js';
import { PEERS_MAX, sessionOf } from '../contract/session.js';
import type { Subject } from '../contract/subject.js';
import { checkpointTicksOf, isInput, unhashedOf } from '../contract/subject.js';
import type { Draws } from '../differences/shim.js';
import { allPeers, PeerError } from '../drivers/peer-connection.js';
import { InputError } from '../plumbing/input-error.js';
import type { Focus, MatchOptions, PeerObservation } from '../runtime/protocol.js';
import { sameState } from '../state/compare-classes.js';
import { samplePaths } from '../state/sample-paths.js';
import { compare, firstViolationOf, pairsOf } from './compare.js';
import { type Builds, type Machine, machinesOf } from './machines.js';
import { type Manner, PlayedMatch } from './match.js';
import { matchEvents } from './match-events.js';
import type { Outcome } from './outcome.js';
import { RemotePlayer, type Side } from './player.js';
import { SessionMatch } from './session-match.js';

/** Building named state is dear for a subject with `stateBytes()`, so one match in this many does. */
const MATCHES_PER_STATE_SAMPLE = 4;

/** What a trial's matches are played with, beside what its property asks. */
export interface Watching
  extends Pick<MatchOptions, 'observesFromTick' | 'skim' | 'ignoresOrder'>,
    Omit<Manner, 'onDifference' | 'canEnd'> {
  focus?: readonly Focus[];
  /**
   * For a failure that may not repeat, read the states while they are there: at the end of the
   * trial, or on the first tick on which they differ, which is slow.
   */
  keepsStates?: 'at-end' | 'at-once';
}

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
  return given.sort(byTick);
}

/** Two whole copies of a large state would take gigabytes, so only parts that differ are fetched. */
async function differingParts(players: readonly RemotePlayer[]): Promise<unknown[]> {
  const [own, other] = await allPeers(players.map((player) => player.digestParts()));
  const equalParts = new Set([...own.keys()].filter((id) => own.get(id) === other.get(id)));
  return allPeers(players.map((player) => player.state(equalParts)));
}

/** The peers for the length of one trial, as its property drives them. */
export class TrialPeers implements Peers {
  readonly checkpointTicks: number;
  private readonly passedOver: readonly string[];
  private players: RemotePlayer[] = [];
  private match: { scenario: Scenario; faultyPeer?: number } | undefined;
  private session: SessionMatch | undefined;
  private keptStates: unknown[] | undefined;

  /** @param sides By host. A machine whose host has none takes no part. */
  constructor(
    private readonly loaded: Builds,
    private readonly trial: Trial,
    private readonly outcome: Outcome,
    private readonly sides: ReadonlyMap<number, Side>,
    private readonly watching: Watching,
    private readonly draws: Omit<Draws, 'stream'>,
  ) {
    this.checkpointTicks = checkpointTicksOf(loaded.subject);
    this.passedOver = [...(trial.passedOver ?? []), ...(loaded.earlier?.passedOver ?? [])];
  }

  has(method: string): boolean {
    if (this.outcome.methods.length === 0) {
      throw new InputError(`${this.trial.property} calls has() before it has started a match.`);
    }
    return this.outcome.methods.includes(method);
  }

  async playHistory(): Promise<void> {
    const { scenario } = this.trial;
    const veterans = this.machinesFor(scenario).filter(({ history }) => history.length > 0);
    // A session's earlier matches are sessions, in which all of these take part at once.
    for (const machine of scenario.peers ? veterans.slice(0, 1) : veterans) {
      this.outcome.effects.add('history');
      if (this.sideOf(machine).traces?.needsHistory(machine) === false) continue;
      for (const [index, earlier] of machine.history.entries()) {
        await this.playEarlier(machine, earlier).catch((error) => {
          if (error instanceof PeerError) error.details.historyIndex = index;
          throw error;
        });
      }
    }
  }

  async start(scenario: Scenario, { faultyPeer }: { faultyPeer?: number } = {}) {
    await this.endMatch();
    this.match = { scenario, faultyPeer };
    const players = this.machinesFor(scenario).map((machine) => {
      const { index, localCommands } = machine;
      const [match, side] = [{ ...scenario, localCommands }, this.sideOf(machine)];
      if (index !== faultyPeer) return this.playerFor(side, machine, match);
      const commands = asMisapplied(this.loaded.subject, scenario.commands);
      const own = { faultTick: Math.min(...faultTicksOf(scenario)), ignoresOrder: true };
      return this.playerFor(side, machine, { ...match, commands }, own);
    }) as [RemotePlayer, RemotePlayer];
    this.players = [...players];
    const { subject } = this.loaded;
    const { keepsStates, isRefereed, playsOn, keepsTrips } = this.watching;
    const manner = { isRefereed, playsOn, keepsTrips, canEnd: subject.isOver !== undefined };
    if (scenario.peers) {
      const isDamaged = faultyPeer !== undefined;
      this.session = new SessionMatch(
        players,
        scenario,
        this,
        manner,
        sessionOf(subject),
        isDamaged,
      );
      await this.session.takeSeats();
      this.outcome.methods = this.session.commonMethods;
      return this.session;
    }
    await allPeers(players.map((player) => player.create()));
    this.outcome.methods = players[0].methods;
    if (new Set(players.map(({ methods }) => methods.includes(HAS_DIGEST))).size > 1) {
      throw new InputError(
        'One peer\'s program offers "digest" and the other\'s does not. To compare their states instead, return { ...game, state: () => game.state() } from create.',
      );
    }
    const onDifference = keepsStates === 'at-once' ? () => this.keepStates() : undefined;
    return new PlayedMatch(players, scenario, this, { ...manner, onDifference });
  }

  async endMatch(): Promise<void> {
    this.session?.addTo(this.outcome);
    this.session = undefined;
    await allPeers(this.players.splice(0).map((player) => player.dispose()));
  }

  compare(first: Observation, second: Observation): Violation | undefined {
    return compare([first as PeerObservation, second as PeerObservation], this.outcome);
  }

  firstDeparture(reference: readonly Observation[], observations: readonly Observation[]) {
    return firstViolationOf(pairsOf(reference, observations), this.outcome);
  }

  async differingPaths(match: Match): Promise<{ hashed: string[]; unhashed: string[] }> {
    const [leader, ...others] = (match as PlayedMatch).players;
    const other = others.find(({ latest }) => !sameState(leader.latest, latest)) ?? others[0];
    const [first, second] = await differingParts([leader, other]);
    const patterns = unhashedOf(this.loaded.subject, this.trial.scenario.mode);
    return samplePaths(first, second, patterns, this.trial.exact);
  }

  /** The states of two peers that differ, as they were when this was first called while they did. */
  async keepStates(): Promise<unknown[] | undefined> {
    // A session's peers have moved on from the position at which they differed.
    const [leader, ...others] = this.session ? [] : this.players;
    for (const other of this.keptStates ? [] : others) {
      // One that has stopped at its departure is behind, and the difference may not last.
      const { tick } = other;
      const isBehind = tick < leader.tick && !this.has('send');
      const atDeparture = isBehind ? await other.state() : undefined;
      if (!this.has('send')) await allPeers([leader.advanceTo(tick), other.advanceTo(leader.tick)]);
      if (!sameState(leader.latest, other.latest)) {
        this.keptStates ??= await differingParts([leader, other]);
      } else if (isBehind) {
        await leader.restart('same');
        await leader.advanceTo(tick);
        this.keptStates ??= [await leader.state(), atDeparture];
      }
    }
    return this.keptStates;
  }

  /** What the case does not tell of the last match. */
  matchEvents() {
    const observations = this.players.flatMap((player) => player.observations);
    return this.match ? matchEvents(this.trial.scenario, this.match, observations) : [];
  }

  reached(probe: string): void {
    this.outcome.reached(probe);
  }

  recordFault(outcome: FaultOutcome): void {
    this.outcome.faults.push(outcome);
  }

  private machinesFor(scenario: Scenario): Machine[] {
    return machinesOf(this.loaded, this.trial, scenario).filter(({ host }) => this.sides.has(host));
  }

  private sideOf({ host, seat }: Machine): Side {
    return { ...(this.sides.get(host) as Side), seat };
  }

  /** Nothing is compared with it, so it has no place in the logs, and its state is hardly read. */
  private async playEarlier(veteran: Machine, earlier: MatchScript): Promise<void> {
    const aside = { traces: undefined, outcome: this.outcome.withOwnLogs() };
    const playerFor = (machine: Machine) => {
      const side = { ...this.sideOf(machine), ...aside };
      const options = { focus: [], skim: {} };
      if (machine.history.length > 0) return this.playerFor(side, machine, earlier, options);
      // It must stay without a history, so another seat stands in for it.
      const standIn = { ...side, seat: PEERS_MAX + machine.index };
      return this.playerFor(standIn, machine, { ...earlier, localCommands: [] }, options);
    };
    const scenario = { ...this.trial.scenario, ...earlier, network: [], delays: [] };
    const players = (earlier.peers ? this.machinesFor(scenario) : [veteran]).map(playerFor);
    this.players = [...players];
    if (earlier.peers) {
      const all = players as [RemotePlayer, RemotePlayer];
      await new SessionMatch(all, scenario, this, {}, sessionOf(this.loaded.subject)).advanceTo(
        earlier.ticks,
      );
    } else {
      await players[0].create();
      await players[0].play(earlier.ticks, { reference: [], isRefereed: players[0].isRefereed });
    }
    await allPeers(players.map((player) => player.dispose(false)));
  }

  private playerFor(
    side: Side,
    { index, differences, localPlayer, frames }: Machine,
    match: MatchScript & { faults?: TimedCommand[] },
    own: Partial<MatchOptions> = {},
  ) {
    const { seed, setup, mode, ticks, peers, localCommands = [], stream = 0 } = match;
    const { passedOver } = this;
    const { defect, exact } = this.trial;
    const { observesFromTick, skim, ignoresOrder, focus = [] } = this.watching;
    const options = {
      ...{ index, differences, localPlayer, seed, setup, mode, defect, exact, passedOver },
      observesFromTick,
      skim,
      ignoresOrder,
      peers,
      draws: { ...this.draws, stream, peer: peers && index },
      focus: focus.filter(({ peer }) => peer === index),
      sampleTick: seed % MATCHES_PER_STATE_SAMPLE === 0 ? ticks : undefined,
      ...own,
    };
    const faults = (own.faultTick !== undefined && match.faults) || [];
    const all = withoutFaults(match.commands);
    const commands = peers ? all.filter(({ peer = index }) => peer === index) : all;
    // A server has no player to hold an input.
    const inputs = (localPlayer >= 0 && match.inputs) || {};
    const script = { ticks, inputs, commands, localCommands, faults, frames };
    return new RemotePlayer(side, options, script, this.loaded.subject.legalCommands !== undefined);
  }
}
