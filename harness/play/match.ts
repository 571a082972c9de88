import type { Match, Peers, Violation } from '../contract/property.js';
import type { Scenario } from '../contract/scenario.js';
import { hasRoles } from '../contract/simulation.js';
import { allPeers } from '../drivers/peer-connection.js';
import { Network } from '../runtime/network.js';
import { Pairer } from './compare.js';
import { drain, findDeadlock } from './drain.js';
import type { ObservationPair } from './failure.js';
import type { RemotePlayer } from './player.js';

/** The leader plays this far, and then as far again as it has come, before the others follow. */
export const FIRST_LEG_TICKS = 300;

/** How a match is to be played, beyond what its property asks. */
export interface Manner {
  /** The leader rules on each command. */
  isRefereed?: boolean;
  /** Play on after a disagreement, even in `check`. */
  playsOn?: boolean;
  /** The subject has `isOver`. */
  canEnd?: boolean;
  /** Keep the way of each message in a session. */
  keepsTrips?: boolean;
  /** Play one tick at a time, and call this whenever the states differ. */
  onDifference?: () => Promise<unknown>;
}

/** Peers playing one scenario. The first leads, and each of the others is compared with it. */
export class PlayedMatch implements Match {
  protected unsettled: Violation | undefined;
  private readonly network: Network;
  private pairer: Pairer | undefined;
  private disagreement: Violation | undefined;

  constructor(
    readonly players: readonly [RemotePlayer, RemotePlayer, ...RemotePlayer[]],
    protected readonly scenario: Scenario,
    protected readonly peers: Peers,
    protected readonly manner: Manner,
  ) {
    this.network = new Network({ delays: scenario.delays, peers: players.length });
    this.network.turnTo(1);
  }

  async advanceTo(tick: number, stops = false): Promise<void> {
    const { players, manner } = this;
    for (let now = Math.min(...players.map((player) => player.tick)); now < tick; ) {
      now = Math.min(tick, this.horizonFrom(now));
      await this.playLeg(now, stops);
      if (!(stops || manner.onDifference) || !this.firstViolation()) continue;
      await manner.onDifference?.();
      if (stops) return;
    }
  }

  async finish(): Promise<void> {
    await this.advanceTo(this.scenario.ticks);
    await this.settle(false);
  }

  async check(): Promise<Violation | undefined> {
    const stops = !this.manner.playsOn;
    try {
      await this.advanceTo(this.scenario.ticks, stops);
      if (!(stops && this.firstViolation())) await this.settle(true);
    } catch (error) {
      // A throw that follows a desync is a symptom of it.
      if (!this.firstViolation()) throw error;
    }
    return this.firstViolation();
  }

  firstViolation(): Violation | undefined {
    for (const pair of this.disagreement ? [] : this.newPairs()) {
      this.disagreement = this.peers.compare(...pair);
      if (this.disagreement) break;
    }
    return this.disagreement ?? this.firstDetection() ?? this.unsettled;
  }

  lastingViolation(): Violation | undefined {
    const [first, ...others] = this.players.map(({ latest }) => latest);
    const apart = others.find(({ position }) => position !== first.position);
    if (!apart) return others.map((other) => this.peers.compare(first, other)).find(Boolean);
    const message = `The peers end at positions ${first.position} and ${apart.position}.`;
    return { kind: 'no-convergence', tick: apart.tick, message };
  }

  protected newPairs(): Iterable<ObservationPair> {
    this.pairer ??= new Pairer(this.peers.has('position') ? 'position' : 'tick');
    return this.pairer.newPairs(this.players.map(({ observations }) => observations));
  }

  /** @param isLast Nothing but the verdict is wanted of the match, so it may be left in any state. */
  protected async settle(isLast: boolean): Promise<void> {
    const { peers, scenario } = this;
    if (!hasRoles(peers)) return;
    this.unsettled = await drain(this, peers, this.network);
    // A game that can be over may stand still.
    if (isLast && !this.manner.canEnd && !this.firstViolation())
      this.unsettled = await findDeadlock(this, peers, scenario);
  }

  /** How far all can play from a tick before one of them needs something of another. */
  protected horizonFrom(now: number): number {
    // Where the others wait for each ruling, a throw must not hide what they would have shown by then.
    if (this.manner.onDifference || this.players[0].isRefereed) return now + 1;
    if (hasRoles(this.peers)) return this.network.horizonFrom(now);
    return now + Math.max(FIRST_LEG_TICKS, now);
  }

  protected async playLeg(toTick: number, stops: boolean): Promise<void> {
    const { players, network } = this;
    const [leader, ...others] = players;
    const play = async (
      player: RemotePlayer,
      tick: number,
      given: Parameters<RemotePlayer['play']>[1],
    ) => {
      const index = players.indexOf(player);
      const inbox = player.tick < tick ? network.takeUntil(index, tick) : [];
      network.post(index, await player.play(tick, { inbox, ...given }));
    };
    const isRefereed = this.manner.isRefereed || leader.isRefereed;
    const led = play(leader, toTick, { isRefereed });
    if (hasRoles(this.peers) && !isRefereed) {
      return void (await allPeers([led, ...others.map((other) => play(other, toTick, {}))]));
    }
    // After a throw they still follow as far as it got, since an earlier desync would be its cause.
    const reached = await led.then(
      () => toTick,
      () => leader.latest?.tick ?? 0,
    );
    const isUnbroken =
      !hasRoles(this.peers) && leader.observations.length === leader.latest?.tick + 1;
    const reference = isUnbroken ? leader.observations : undefined;
    const { rulings } = leader;
    const followed = others.map((other) => play(other, reached, { reference, rulings, stops }));
    await allPeers([led, ...followed]);
  }

  private firstDetection(): Violation | undefined {
    const [first] = this.players
      .flatMap((player) => player.observations.find(({ detected }) => detected !== undefined) ?? [])
      .sort((a, b) => a.tick - b.tick);
    if (first === undefined) return undefined;
    const message = `The simulation's own check fired on peer ${first.peer}: ${first.detected}`;
    return { kind: 'desync', tick: first.tick, message };
  }
}
