import type { Peers, Violation } from '../contract/property.js';
import type { Scenario } from '../contract/scenario.js';
import {
  endOf,
  isAbsence,
  isAway,
  latencyOf,
  type NetworkFault,
  type Session,
} from '../contract/session.js';
import { allPeers, PeerError } from '../drivers/peer-connection.js';
import type { Leg, PeerObservation, SessionNews, SessionPlan } from '../runtime/protocol.js';
import { SessionPlay } from '../runtime/session.js';
import { Pairer } from './compare.js';
import type { ObservationPair } from './failure.js';
import {
  goalOf,
  hasReached,
  latestUnrest,
  recentDisagreement,
  standingsOf,
  stuck,
} from './liveness.js';
import { FIRST_LEG_TICKS, type Manner, PlayedMatch } from './match.js';
import type { Outcome } from './outcome.js';
import type { RemotePlayer } from './player.js';

/** Peers are at rest once they have been equal for this long. */
const REST_CHECKPOINTS = 2;
/** Play goes on for so many round trips more, in which a game's own check may yet fire. */
const ROUND_TRIPS_AFTER_HEALING = 4;

/** Peers that run their own netcode. They come and go here, and `SessionPlay` plays their ticks. */
export class SessionMatch extends PlayedMatch {
  private readonly faults: readonly NetworkFault[];
  private readonly absences: readonly NetworkFault[];
  /** No fault acts after this tick. */
  private readonly healedTick: number;
  private readonly positions: Pairer;
  private readonly compared = new Set<number | undefined>();
  private now = 0;
  private playTo: ((leg: Leg) => Promise<SessionNews>) | undefined;
  private news: SessionNews | undefined;

  /** @param isDamaged A peer gets the subject's own faults, and has until the end to mend. */
  constructor(
    players: PlayedMatch['players'],
    scenario: Scenario,
    peers: Peers,
    manner: Manner,
    private readonly session: Required<Session>,
    private readonly isDamaged = false,
  ) {
    super(players, scenario, peers, manner);
    this.faults = scenario.network ?? [];
    this.absences = this.faults.filter(isAbsence);
    this.healedTick = Math.max(scenario.ticks, ...this.faults.map((fault) => endOf(fault) - 1));
    // A peer that has gone may have confirmed what reached nobody.
    const binds = (earlier: PeerObservation, { tick: now }: PeerObservation) =>
      !this.absences.some(
        ({ peer, tick }) => peer === earlier.peer && earlier.tick < tick && tick <= now,
      );
    this.positions = new Pairer('position', binds);
  }

  /** Those that every peer has that is there. */
  get commonMethods(): string[] {
    const present = this.players.filter(({ isAway }) => !isAway);
    return present[0].methods.filter((method) => present.every(has(method)));
  }

  /** Creates and disposes of peers as the next tick has them. */
  async takeSeats(): Promise<void> {
    const { now, absences } = this;
    const changes = this.players.map(async (player, index) => {
      const isDue = !isAway(absences, index, now + 1);
      if (isDue === player.isAway) await (isDue ? player.create(now) : player.dispose());
    });
    await allPeers(changes);
  }

  override lastingViolation(): Violation | undefined {
    return this.unsettled;
  }

  addTo(outcome: Outcome): void {
    for (const [type, hits] of this.news?.hits ?? []) {
      outcome.effects.add(type);
      outcome.hits.set(type, hits + (outcome.hits.get(type) ?? 0));
    }
    outcome.positionsCompared += this.compared.size;
    const trips = this.news?.trips;
    outcome.lanes = trips && {
      observations: this.players.map((player) => player.observations),
      trips,
    };
  }

  protected override *newPairs(): Iterable<ObservationPair> {
    for (const pair of this.positions.newPairs(
      this.players.map(({ observations }) => observations),
    )) {
      this.compared.add(pair[0].position);
      yield pair;
    }
  }

  protected override horizonFrom(now: number): number {
    const changes = this.absences.flatMap(({ tick, ticks = Infinity }) => [tick, tick + ticks]);
    return Math.min(
      now + Math.max(FIRST_LEG_TICKS, now),
      ...changes.map((tick) => tick - 1).filter((tick) => tick > now),
    );
  }

  protected override async playLeg(toTick: number): Promise<void> {
    await this.takeSeats();
    this.playTo ??= this.begin();
    // Nothing else would tell a game that is compared only at rest to stand still.
    const mayGoOn = this.players.some(has('position')) || this.players.some(has('drain'));
    try {
      this.news = await this.playTo({
        toTick,
        restTick: mayGoOn ? toTick + 1 : this.healedTick + 1,
      });
      for (const ruling of this.news.rulings) this.keep(ruling);
    } catch (error) {
      const { peer, place } =
        error instanceof PeerError ? error.details : { peer: 0, place: undefined };
      if (place?.ruling) this.keep({ ...place.ruling, peer });
      throw error;
    }
    this.now = toTick;
    for (const player of this.players) player.tick = toTick;
  }

  protected override async settle(isLast: boolean): Promise<void> {
    const { healedTick, peers } = this;
    await this.advanceTo(healedTick);
    await this.takeSeats();
    const present = this.players.filter(({ isAway }) => !isAway);
    const goal = goalOf(present, peers.checkpointTicks);
    await allPeers(present.filter(has('drain')).map((player) => player.call('drain')));

    const deadline = healedTick + this.session.settleTicks;
    const restTicks = REST_CHECKPOINTS * peers.checkpointTicks;
    let leg = restTicks + 2 * ROUND_TRIPS_AFTER_HEALING * latencyOf(this.scenario);
    while (this.now < deadline) {
      await this.advanceTo(Math.min(this.now + leg, deadline));
      const unsettled = this.judge(present, goal, this.now < deadline ? restTicks : 1);
      if (this.now === deadline) this.unsettled = unsettled;
      if (!unsettled || (isLast && !this.manner.playsOn && this.firstViolation())) return;
      // Each leg costs a round trip, so they grow.
      leg = Math.max(peers.checkpointTicks, (this.now - healedTick) >> 1);
    }
  }

  /** What the peers that are there still owe, if anything. */
  private judge(present: RemotePlayer[], goal: number, restTicks: number): Violation | undefined {
    const hasPositions = present.some(has('position'));
    // A server that only passes messages on has no game to agree on.
    const isRelay = (player: RemotePlayer) =>
      this.session.server &&
      player === this.players[0] &&
      player.observations.every((seen) =>
        hasPositions ? seen.position === undefined : seen.empty,
      );
    const judged = present.filter((player) => !isRelay(player));
    const { now: tick } = this;
    const goesOn = hasPositions && !present.some(has('drain'));
    if (goesOn && judged.every((player) => hasReached(player, goal))) {
      const between =
        this.isDamaged &&
        recentDisagreement(judged, 2 * REST_CHECKPOINTS * this.peers.checkpointTicks);
      return between ? { kind: 'no-convergence', tick, between } : undefined;
    }
    if (goesOn && !this.manner.canEnd) return stuck(judged, goal, this.healedTick);

    const between = latestUnrest(judged, restTicks);
    // Their hashes must agree too, and without positions this is the only comparison.
    if (!between)
      return judged
        .slice(1)
        .map(({ latest }) => this.peers.compare(judged[0].latest, latest))
        .find(Boolean);
    if (between[0].position === between[1].position)
      return { kind: 'no-convergence', tick, between };
    const message = ['The peers end at different positions.', ...standingsOf(judged)].join('\n');
    return { kind: 'no-convergence', tick, message };
  }

  private begin(): (leg: Leg) => Promise<SessionNews> {
    const { players, scenario, manner } = this;
    const plan: SessionPlan = {
      peers: players.length,
      server: this.session.server,
      network: this.faults,
      delays: scenario.delays,
      scripts: players.map(({ script }) => script),
      isRefereed: players.find(({ isAway }) => !isAway)?.isRefereed,
      keepsTrips: manner.keepsTrips ?? false,
    };
    if (players.some(({ side }) => side.peer !== players[0].side.peer)) {
      const play = new SessionPlay(plan, (peer, request) => players[peer].request('play', request));
      return (leg) => play.playTo(leg);
    }
    const seats = players.map(({ side }) => side.seat as number);
    return async (leg) => {
      const made: PeerObservation[] = [];
      try {
        const request = { leg, seats, plan: this.now === 0 ? plan : undefined };
        return await players[0].request('playSession', request, made);
      } finally {
        for (const seen of made) players[seen.peer].record(seen);
      }
    };
  }

  /** Whoever asks what was ruled asks the first player. */
  private keep({ peer, place, instead }: SessionNews['rulings'][number]): void {
    const command = this.players[peer].script.commands[place];
    this.players[0].rulings.set(command, instead && { tick: command.tick, peer, ...instead });
  }
}

const has = (method: string) => (player: RemotePlayer) => player.methods.includes(method);
