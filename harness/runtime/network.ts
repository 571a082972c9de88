// Carries messages between peers, and does to them what a scenario's faults say. It calls nobody.
import {
  isAbsence,
  isAway,
  isLinked,
  isOn,
  type NetworkFault,
  type NetworkFaultName,
  type NetworkPlan,
} from '../contract/session.js';
import { InputError } from '../plumbing/input-error.js';
import type { Arrival, SentMessage } from './tick.js';

/** More than any game has in flight, and little enough for a process to hold. */
export const FLOOD = { messages: 100_000, bytes: 256e6 };

/** One direction of a connection. */
interface Link {
  isUp: boolean;
  /** Nothing that keeps its order arrives before this tick. */
  dueTick: number;
  /** Nor anything at all before the receiver has had the latest news of the link. */
  newsTick: number;
  /** News that the receiver has yet to get. Until then it writes for a connection that is gone. */
  unheard: number;
  /** The receiver has had no news of it since it was created. */
  isNew: boolean;
}

/** A message's way, for a report. It has no `arrivalTick` if it was lost. */
export interface Trip {
  from: number;
  to: number;
  tick: number;
  arrivalTick?: number;
  size: number;
}

const newLink = (): Link => ({ isUp: false, dueTick: 0, newsTick: 0, unheard: 0, isNew: true });

const covers = ({ peer, to }: NetworkFault, sender: number, receiver: number) =>
  to === undefined ? peer === sender || peer === receiver : peer === sender && to === receiver;

export class Network {
  /** The last tick on which a message was sent or is due. */
  busyUntilTick = 0;
  /** What each type of fault has hit: messages, or else a peer's ticks, links or peers. */
  readonly hits = new Map<NetworkFaultName, number>();
  /** Kept if it is set. */
  trips: Trip[] | undefined;
  private readonly faults: readonly NetworkFault[];
  private active: NetworkFault[] = [];
  /** By sender, and then by receiver. */
  private readonly links: Link[][];
  /** Each is in order of arrival. */
  private readonly inboxes: (Arrival & { trip?: Trip })[][];
  private readonly inFlight = { messages: 0, bytes: 0 };

  constructor(
    private readonly plan: NetworkPlan,
    private readonly hasServer = false,
  ) {
    this.faults = plan.network ?? [];
    this.inboxes = Array.from({ length: plan.peers ?? 2 }, () => []);
    this.links = this.inboxes.map(() => this.inboxes.map(newLink));
  }

  /** Starts and ends the faults of a tick. Where there are any, each tick must be turned to. */
  turnTo(tick: number): void {
    const { active: before, faults } = this;
    if (faults.length > 0) this.active = faults.filter((fault) => isOn(fault, tick));
    if (tick > 1 && before.length + this.active.length === 0) return;
    for (const fault of this.active) {
      if (fault.type === 'pause' || (isAbsence(fault) && fault.tick === tick)) this.hit(fault.type);
    }
    for (const [from, links] of this.links.entries()) {
      for (const to of links.keys())
        if (isLinked(this.hasServer, from, to)) this.update(from, to, tick);
    }
  }

  isAway(peer: number, tick: number): boolean {
    return isAway(this.active, peer, tick);
  }

  isPaused(peer: number): boolean {
    return this.active.some((fault) => fault.type === 'pause' && fault.peer === peer);
  }

  takeUntil(peer: number, tick: number): Arrival[] {
    const inbox = this.inboxes[peer];
    let due = 0;
    for (; inbox[due]?.tick <= tick; due++) {
      const arrival = inbox[due];
      if (arrival.bytes) this.count(arrival.bytes, -1);
      else this.links[arrival.from][peer].unheard--;
      if (arrival.trip) arrival.trip.arrivalTick = tick;
    }
    return inbox.splice(0, due);
  }

  post(from: number, messages: readonly SentMessage[]): void {
    const { length: peers } = this.links;
    for (const message of messages) {
      const { to: only } = message;
      if (only !== undefined && !(this.links[only] && isLinked(this.hasServer, from, only))) {
        const reason =
          this.hasServer && this.links[only] && from > 0
            ? 'Its only link is to the server, peer 0.'
            : `The others of peers 0 to ${peers - 1} are in reach.`;
        throw new InputError(
          `On tick ${message.tick}, peer ${from} sent a message to peer ${only}, to which it has no link. ${reason}`,
        );
      }
      for (let to = only ?? 0; to <= (only ?? peers - 1); to++)
        if (isLinked(this.hasServer, from, to)) this.carry(from, to, message);
    }
  }

  /** With no faults: how far all can play from `tick` before one might need what is not yet sent. */
  horizonFrom(tick: number): number {
    let horizon = Infinity;
    for (let sentTick = tick + 1; sentTick <= horizon; sentTick++) {
      horizon = Math.min(horizon, this.arrivalOf(sentTick) - 1);
    }
    return horizon;
  }

  private arrivalOf(sentTick: number): number {
    const { delays } = this.plan;
    return sentTick + 1 + (delays.length > 0 ? delays[(sentTick - 1) % delays.length] : 0);
  }

  private carry(from: number, to: number, { tick, bytes, to: only, staleFor }: SentMessage): void {
    const link = this.links[from][to];
    const trip = this.trips && { from, to, tick, size: bytes.length };
    if (trip) this.trips?.push(trip);
    if (!link.isUp || this.links[to][from].unheard > 0 || staleFor?.includes(to)) return;
    const by: Partial<Record<NetworkFaultName, number>> = {};
    for (const fault of this.active) {
      if (covers(fault, from, to)) by[fault.type] = Math.max(by[fault.type] ?? 0, fault.by ?? 0);
    }
    if (by.loss !== undefined) return void this.hit('loss');
    for (const type of ['delay', 'reorder', 'duplicate'] as const)
      if (by[type] !== undefined) this.hit(type);

    const usualTick = this.arrivalOf(tick);
    link.dueTick = Math.max(link.dueTick, link.newsTick, usualTick + (by.delay ?? 0));
    const dueTick = Math.max(link.dueTick, usualTick + (by.reorder ?? 0));
    this.busyUntilTick = Math.max(this.busyUntilTick, dueTick);
    // A receiver may write into what it gets, so no two get the same bytes.
    const isShared = only === undefined && this.links.length > 2;
    this.put(to, { tick: dueTick, from, bytes: isShared ? bytes.slice() : bytes, trip });
    if (by.duplicate === undefined) return;
    const again = trip && { ...trip };
    if (again) this.trips?.push(again);
    this.put(to, { tick: dueTick + by.duplicate, from, bytes: bytes.slice(), trip: again });
  }

  private update(from: number, to: number, tick: number): void {
    const link = this.links[from][to];
    const cut = this.active.find((fault) =>
      fault.type === 'disconnect'
        ? covers(fault, from, to) || covers(fault, to, from)
        : isAbsence(fault) && covers(fault, from, to),
    );
    const isGone = this.isAway(to, tick);
    if (link.isUp === !cut && !isGone) return;
    this.inboxes[to] = this.inboxes[to].filter((arrival) => {
      if (arrival.from === from && arrival.bytes) this.count(arrival.bytes, -1);
      return arrival.from !== from || !(arrival.bytes || isGone);
    });
    if (isGone) return void Object.assign(link, newLink());
    if (cut?.type === 'disconnect' && from < to) this.hit('disconnect');
    link.newsTick = Math.max(link.newsTick, tick + (cut?.peer === to ? 0 : (cut?.by ?? 0)));
    this.put(to, { tick: link.newsTick, from, isUp: !cut, isFirst: link.isNew });
    Object.assign(link, { isUp: !cut, dueTick: 0, unheard: link.unheard + 1, isNew: false });
  }

  private put(to: number, arrival: Arrival & { trip?: Trip }): void {
    const inbox = this.inboxes[to];
    let place = inbox.length;
    for (; place > 0 && inbox[place - 1].tick > arrival.tick; place--)
      inbox[place] = inbox[place - 1];
    inbox[place] = arrival;
    if (!arrival.bytes) return;
    this.count(arrival.bytes, 1);
    if (this.inFlight.messages > FLOOD.messages || this.inFlight.bytes > FLOOD.bytes)
      throw floodError(`Peer ${arrival.from}`);
  }

  private count(bytes: Uint8Array, sign: 1 | -1): void {
    this.inFlight.messages += sign;
    this.inFlight.bytes += sign * bytes.length;
  }

  private hit(type: NetworkFaultName): void {
    this.hits.set(type, (this.hits.get(type) ?? 0) + 1);
  }
}

export const floodError = (sender: string) =>
  new InputError(
    `${sender} floods the network: at most ${FLOOD.messages} messages and ${FLOOD.bytes / 1e6} MB may be in flight. Check that send() hands each message over only once.`,
  );
