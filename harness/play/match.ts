import type { Match, Peers, Violation } from '../contract/property.js';
import type { Scenario } from '../contract/scenario.js';
import { hasRoles } from '../contract/simulation.js';
import { allPeers } from '../drivers/peer-connection.js';
import type { PlayRequest } from '../runtime/protocol.js';
import { Pairer } from './compare.js';
import { Link } from './link.js';
import type { RemotePlayer } from './player.js';

/** Ten seconds of a usual game, which is time for any repair or resync. */
const DRAIN_CHECKPOINTS_MAX = 100;
/** The leader plays this far, and then as far again as it has come, before the others follow. */
const FIRST_LEG_TICKS = 300;

/** How a match is to be played, beyond what its property asks. */
export interface Manner {
  /** What the leader is to rule on. */
  rulesOn?: PlayRequest['rulesOn'];
  /** Play on after a disagreement, even in `check`. */
  playsOn?: boolean;
  /** Play one tick at a time, and call this whenever the states differ. */
  onDifference?: () => Promise<unknown>;
}

/** Peers playing one scenario. The first leads, and each of the others is compared with it. */
export class PlayedMatch implements Match {
  private readonly links: Link[];
  private readonly pairers: Pairer[];
  private disagreement: Violation | undefined;
  private unsettled: Violation | undefined;

  constructor(
    readonly players: readonly [RemotePlayer, RemotePlayer, ...RemotePlayer[]],
    private readonly scenario: Scenario,
    private readonly peers: Peers,
    private readonly manner: Manner,
  ) {
    this.links = players.map(() => new Link(scenario.delays));
    this.pairers = players
      .slice(1)
      .map(() => new Pairer(peers.has('position') ? 'position' : 'tick'));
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
    if (hasRoles(this.peers)) await this.drain();
  }

  async check(): Promise<Violation | undefined> {
    const stops = !this.manner.playsOn;
    try {
      await this.advanceTo(this.scenario.ticks, stops);
      if (!(stops && this.firstViolation())) await this.finish();
    } catch (error) {
      // A throw that follows a desync is a symptom of it.
      if (!this.firstViolation()) throw error;
    }
    return this.firstViolation();
  }

  firstViolation(): Violation | undefined {
    const [leader, ...others] = this.players;
    for (const [at, { observations }] of this.disagreement ? [] : others.entries()) {
      for (const pair of this.pairers[at].newPairs(leader.observations, observations)) {
        const violation = this.peers.compare(...pair);
        if (violation && violation.tick < (this.disagreement?.tick ?? Infinity))
          this.disagreement = violation;
        if (violation) break;
      }
    }
    return this.disagreement ?? this.firstDetection() ?? this.unsettled;
  }

  /** How far all can play from a tick before one of them needs something of another. */
  private horizonFrom(now: number): number {
    // Where the others wait for each ruling, a throw must not hide what they would have shown by then.
    if (this.manner.onDifference || this.players[0].rulesOn) return now + 1;
    if (hasRoles(this.peers)) return this.links[0].horizonFrom(now);
    return now + Math.max(FIRST_LEG_TICKS, now);
  }

  private async playLeg(toTick: number, stops: boolean): Promise<void> {
    const { players, links } = this;
    const [leader, ...others] = players;
    const play = async (
      player: RemotePlayer,
      tick: number,
      given: Parameters<RemotePlayer['play']>[1],
    ) => {
      const link = links[players.indexOf(player)];
      const inbox = player.tick < tick ? link.takeUntil(tick) : [];
      const sent = await player.play(tick, { inbox, ...given });
      for (const other of links) if (other !== link) other.post(sent);
    };
    const rulesOn = this.manner.rulesOn ?? leader.rulesOn;
    const led = play(leader, toTick, { rulesOn });
    if (hasRoles(this.peers) && !rulesOn) {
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

  private async drain(): Promise<void> {
    const { players, links, peers } = this;
    if (peers.has('drain')) await allPeers(players.map((player) => player.call('drain')));
    // A game that is not told of the end would pass its inputs on for ever.
    else for (const player of players) player.stopInputs();
    for (let round = 0; round < DRAIN_CHECKPOINTS_MAX; round++) {
      const fromTick = Math.max(...players.map(({ tick }) => tick));
      await this.advanceTo(fromTick + peers.checkpointTicks);
      const isSilent = links.every((link) => link.busyUntilTick <= fromTick);
      if (isSilent && new Set(players.map(({ latest }) => latest.position)).size === 1) return;
    }
    const positions = players.map(({ latest }) => latest.position ?? 'none').join(' and ');
    this.unsettled = {
      kind: 'desync',
      tick: players[0].tick,
      message: `The peers did not settle within ${DRAIN_CHECKPOINTS_MAX} checkpoints of the end: their positions are ${positions}.`,
    };
  }
}
