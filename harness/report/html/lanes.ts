// A session around its failure: a lane for each peer, with its positions, its faults and the messages.
import { FAULT_KEYS, isAbsence, latencyOf, type NetworkFault } from '../../contract/session.js';
import type { Outcome } from '../../play/outcome.js';
import type { ReportedFailure } from '../../run/report-schema.js';
import type { Trip } from '../../runtime/network.js';
import type { PeerObservation } from '../../runtime/protocol.js';
import { faultText } from '../steps.js';
import { clipped, element, legend } from './element.js';

type Lanes = NonNullable<Outcome['lanes']>;

/** In pixels. A column holds a position of four digits. */
const [COLUMN, LANE, LEFT, TOP] = [28, 76, 62, 22];
/** Ticks shown: after the moment, before it, and before it where that takes in a fault. */
const SPAN = { after: 6, before: 24, most: 90 };

/** A peer that is stuck is found to be so long after the moment that matters. */
function momentOf({ kind, tick, caseData }: ReportedFailure, { observations }: Lanes): number {
  if (kind === 'no-convergence') return Math.min(tick, caseData.ticks + SPAN.after);
  if (kind !== 'stuck') return tick;
  const present = observations.filter((log) => log.at(-1)?.tick === tick);
  const lastMoves = present.map((log) =>
    log.findLast(({ position }) => position !== log.at(-1)?.position),
  );
  return Math.min(tick, ...lastMoves.map((seen) => (seen?.tick ?? 0) + 1));
}

class Drawing {
  readonly ticks: number[];
  private readonly first: number;
  private readonly last: number;

  constructor(
    private readonly failure: ReportedFailure,
    moment: number,
  ) {
    const starts = (failure.caseData.network ?? []).map(({ tick }) => tick - 2);
    this.first = Math.max(0, moment - SPAN.most, Math.min(moment - SPAN.before, ...starts));
    this.last = moment + SPAN.after;
    this.ticks = Array.from({ length: this.last - this.first + 1 }, (_, at) => this.first + at);
  }

  x = (tick: number) =>
    LEFT +
    (Math.min(Math.max(tick, this.first - 0.5), this.last + 0.5) - this.first + 0.5) * COLUMN;
  y = (peer: number) => TOP + (peer + 0.5) * LANE;
  shows = ({ tick }: { tick: number }) => tick >= this.first && tick <= this.last;

  fault(fault: NetworkFault) {
    const { tick, type, peer, to, ticks = Infinity } = fault;
    const [x, end] = [this.x(tick - 0.5), this.x(tick + ticks - 0.5)];
    if (x === end) return undefined;
    const y = this.y(peer) - LANE / 2;
    const isOnLink = FAULT_KEYS[type].includes('to');
    return element(
      'g',
      isAbsence(fault) ? 'away' : 'outage',
      element('title', '', faultText(fault)),
      element('rect', { x, y: y + 3, width: end - x, height: LANE - 6, rx: 4 }),
      element(
        'text',
        { x: x + 3, y: isOnLink ? y + 15 : y + LANE - 8 },
        to === undefined ? type : `${type} → ${to}`,
      ),
    );
  }

  trip({ from, to, tick, arrivalTick, size }: Trip, isLate: boolean) {
    const way = Math.sign(to - from);
    const [x1, y1] = [this.x(tick), this.y(from) + 10 * way];
    const end =
      arrivalTick === undefined
        ? { x2: x1 + COLUMN / 3, y2: y1 + (way * LANE) / 3 }
        : { x2: this.x(arrivalTick), y2: this.y(to) - 10 * way };
    const fate = arrivalTick === undefined ? 'never arrives' : `arrives on tick ${arrivalTick}`;
    const kind = arrivalTick === undefined ? 'lost' : isLate ? 'late' : 'message';
    const title = `${size} bytes from peer ${from} to peer ${to}, sent on tick ${tick}: ${fate}`;
    return element('line', { class: kind, x1, y1, ...end }, element('title', '', title));
  }

  /** A position is written where it changes, and a dot stands for a tick on which it did not. */
  lane(log: readonly PeerObservation[], peer: number) {
    const { position: failed, caseData } = this.failure;
    const y = this.y(peer);
    const marks = log.map(({ tick, position }, at) => {
      if (!this.shows({ tick })) return undefined;
      const isNew =
        position !== undefined && (position !== log[at - 1]?.position || tick === this.first);
      const kind = isNew && position === failed ? 'position failed' : 'position';
      return element(
        'text',
        { class: kind, x: this.x(tick), y: y + 4 },
        isNew ? `${position}` : '·',
      );
    });
    const commands = caseData.commands
      .filter((command) => this.shows(command) && (command.peer ?? peer) === peer)
      .map(({ tick, type }) => {
        const d = `M${this.x(tick) - 11} ${y - 5}l6 5l-6 5z`;
        return element(
          'path',
          { class: 'command', d, transform: 'translate(-3)' },
          element('title', '', clipped(type)),
        );
      });
    return [element('text', { x: 0, y: y + 4 }, `peer ${peer}`), marks, commands];
  }
}

export function lanesFigure(failure: ReportedFailure, lanes: Lanes) {
  const { observations, trips } = lanes;
  const { network = [], delays = [] } = failure.caseData;
  const drawing = new Drawing(failure, momentOf(failure, lanes));
  const { ticks, x, shows } = drawing;
  const [width, height] = [LEFT + ticks.length * COLUMN, TOP + observations.length * LANE];
  const latency = latencyOf({ delays });
  // One that is lost in the last ticks of the play may only have been on its way.
  const endTick = Math.max(...observations.map((log) => log.at(-1)?.tick ?? 0));
  const known = trips.filter(
    (trip) => shows(trip) && (trip.arrivalTick ?? trip.tick + latency) <= endTick,
  );
  const distinct = new Map(
    known.map((trip) => [[trip.from, trip.to, trip.tick, trip.arrivalTick].join(), trip]),
  );
  const svg = element(
    'svg',
    {
      width,
      height,
      role: 'img',
      'aria-label': 'Each peer, its faults and its messages, tick by tick',
    },
    shows(failure) &&
      element('rect', { class: 'moment', x: x(failure.tick - 0.5), y: 0, width: COLUMN, height }),
    element('text', { class: 'tick', x: 0, y: 13, style: 'text-anchor: start' }, 'tick'),
    ticks.map((tick) => element('text', { class: 'tick', x: x(tick), y: 13 }, `${tick}`)),
    network.map((fault) => drawing.fault(fault)),
    [...distinct.values()].map((trip) =>
      drawing.trip(trip, (trip.arrivalTick ?? 0) > trip.tick + latency),
    ),
    observations.map((log, peer) => drawing.lane(log, peer)),
  );
  return element(
    'div',
    'lanes',
    element('h3', '', 'Positions and messages'),
    element('div', { class: 'scroller', tabindex: 0 }, svg),
    legend([
      ['message', 'message'],
      ['late', 'late message'],
      ['lost', 'lost message'],
      ['command', 'command'],
      ['outage', 'fault'],
      ['away', 'away'],
      shows(failure) && ['moment', 'the failure'],
    ]),
  );
}
