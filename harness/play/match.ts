import type { Match, Peers, Violation } from '../contract/property.js';
import type { Scenario, TimedCommand } from '../contract/scenario.js';
import { hasRoles } from '../contract/simulation.js';
import { bothPeers } from '../drivers/peer-connection.js';
import { ObservationPairer } from './compare.js';
import { Link } from './link.js';
import type { RemotePlayer } from './player.js';

const DRAIN_CHECKPOINTS_MAX = 100;

/** Both peers playing one scenario. */
export class PairedMatch implements Match {
  private readonly links: [Link, Link];
  private readonly pairer: ObservationPairer;
  private disagreement: Violation | undefined;
  private unsettled: Violation | undefined;

  constructor(
    readonly players: readonly [RemotePlayer, RemotePlayer],
    private readonly scenario: Scenario,
    private readonly peers: Peers,
    /** If given, the peers play tick by tick, and this is called whenever their states differ. */
    private readonly onDifference?: () => Promise<unknown>,
  ) {
    this.links = [new Link(scenario.delays), new Link(scenario.delays)];
    this.pairer = new ObservationPairer(peers.has('position') ? 'position' : 'tick');
  }

  async advanceTo(tick: number): Promise<void> {
    const { players, links, onDifference } = this;
    // Where the second peer waits for the first, a throw must not hide what it would have shown by then.
    const goesByTicks = onDifference || players[0].asksWhatIsLegal;
    const horizonFrom = (now: number) =>
      goesByTicks ? now + 1 : hasRoles(this.peers) ? links[0].horizonFrom(now) : tick;
    for (let now = Math.min(players[0].tick, players[1].tick); now < tick; ) {
      const until = Math.min(tick, horizonFrom(now));
      const play = (peer: number, refused?: TimedCommand[]) => {
        const inbox = players[peer].tick < until ? links[1 - peer].takeUntil(until) : [];
        return players[peer].play(until, { inbox, refused });
      };
      const first = play(0);
      const second = players[0].asksWhatIsLegal
        ? first.then(({ illegal }) => play(1, illegal))
        : play(1);
      for (const [peer, { sent }] of (await bothPeers([first, second])).entries())
        links[peer].post(sent);
      now = until;
      if (onDifference && this.firstViolation()) await onDifference();
    }
  }

  async finish(): Promise<void> {
    await this.advanceTo(this.scenario.ticks);
    if (hasRoles(this.peers)) await this.drain();
  }

  firstViolation(): Violation | undefined {
    const timelines = this.players.map((player) => player.observations);
    if (this.disagreement === undefined) {
      for (const pair of this.pairer.newPairs(...timelines)) {
        this.disagreement = this.peers.compare(...pair);
        if (this.disagreement) break;
      }
    }
    return this.disagreement ?? this.firstDetection() ?? this.unsettled;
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
    if (peers.has('drain')) await bothPeers(players.map((player) => player.call('drain')));
    // A game that is not told of the end would pass its inputs on for ever.
    else for (const player of players) player.stopInputs();
    for (let round = 0; round < DRAIN_CHECKPOINTS_MAX; round++) {
      const fromTick = Math.max(players[0].tick, players[1].tick);
      await this.advanceTo(fromTick + peers.checkpointTicks);
      const isSilent = links.every((link) => link.busyUntilTick <= fromTick);
      if (isSilent && players[0].latest.position === players[1].latest.position) return;
    }
    const positions = players.map(({ latest }) => latest.position ?? 'none').join(' and ');
    this.unsettled = {
      kind: 'desync',
      tick: players[0].tick,
      message: `The peers did not settle within ${DRAIN_CHECKPOINTS_MAX} checkpoints of the end: their positions are ${positions}.`,
    };
  }
}
