import type { Film, Shot } from '../../diagnose/film.js';
import { tickOfPair } from '../../diagnose/film.js';
import { sameHash } from '../../play/compare.js';
import type { Kind } from '../../play/failure.js';
import type { ReportedFailure } from '../../run/report-schema.js';
import type { Capture } from '../../runtime/protocol.js';
import { showValue } from '../../state/show-value.js';
import { marksOf } from './marks-of.js';
import type { Frame, Reel, Sides, Stop } from './reel.js';
import { StateRows } from './state-rows.js';
import { timelineEvents } from './timeline-events.js';

const REEL_BYTES_MAX = 1_000_000;
const EVENTS_MAX = 100;

const FLAGS: Record<Kind, string> = {
  desync: 'first difference',
  'hash-only': 'hashes differ',
  'blind-spot': 'missed by the hash',
  'no-convergence': 'differs after repair',
  crash: 'crash',
  hang: 'hang',
  flaky: 'seen once',
};

function sidesOf({ pair, origins }: Shot): Sides<string> {
  const [first, second] = pair.map(({ peer, tick, position }, side) =>
    [
      `peer ${peer}`,
      origins[side] !== 'create' && `after ${origins[side]}`,
      pair[0].tick !== pair[1].tick && `tick ${tick}`,
      position !== undefined && `position ${position}`,
    ]
      .filter(Boolean)
      .join(', '),
  );
  return [first, second];
}

function frameOf(shot: Shot, rows: StateRows, exact: boolean): Frame {
  const { pair } = shot;
  const captures = pair.map(({ capture }) => capture as Capture);
  const hasOwnHash = pair.some(({ hash, digest }) => hash !== digest);
  return {
    tick: tickOfPair(pair),
    sides: sidesOf(shot),
    hashes: hasOwnHash ? [showValue(pair[0].hash).text, showValue(pair[1].hash).text] : undefined,
    hashDiffers: !sameHash(...pair),
    root: rows.add([captures[0].state, captures[1].state]),
    ...marksOf(captures, exact),
  };
}

/** The most telling frames that fit, in the order of play. */
function framesOf({ shots }: Film, rows: StateRows, exact: boolean) {
  const kept: { index: number; frame: Frame }[] = [];
  let bytes = 0;
  for (const shot of shots) {
    if (bytes + rows.bytes > REEL_BYTES_MAX) break;
    const frame = frameOf(shot, rows, exact);
    bytes += Buffer.byteLength(JSON.stringify(frame));
    kept.push({ index: shot.index, frame });
  }
  const failed = kept.at(0)?.frame;
  return { failed, frames: kept.sort((a, b) => a.index - b.index).map(({ frame }) => frame) };
}

/** What the player shows of a failure, and a note on each thing that had to be left out. */
export function reelOf(failure: ReportedFailure, film: Film): { reel: Reel; notes: string[] } {
  const { tick, path, kind, hashNoticedTick: noticedTick } = failure;
  const exact = failure.caseData.exact ?? false;
  const rows = new StateRows(exact, path);
  const { failed, frames } = framesOf(film, rows, exact);

  const all = timelineEvents(failure);
  const distance = (event: { tick: number }) => Math.abs(event.tick - tick);
  const nearest = new Set(all.toSorted((a, b) => distance(a) - distance(b)).slice(0, EVENTS_MAX));
  const events = all.filter((event) => nearest.has(event));

  const bareTicks = new Set([0, tick, noticedTick ?? tick, ...events.map((event) => event.tick)]);
  for (const frame of frames) bareTicks.delete(frame.tick);
  const stops: Stop[] = [
    ...frames.map((frame) => ({ tick: frame.tick, frame })),
    ...[...bareTicks].map((bare) => ({ tick: bare })),
  ].sort((a, b) => a.tick - b.tick);

  const isFailure = (stop: Stop) =>
    failed?.tick === tick ? stop.frame === failed : stop.tick === tick;
  // The simulation's own check can fire where no two states were seen to differ.
  const label = kind === 'desync' && failure.values.length === 0 ? 'reported' : FLAGS[kind];
  const flags = [{ stop: stops.findIndex(isFailure), label }];
  if (typeof noticedTick === 'number') {
    const stop = stops.findIndex((one, index) => index >= flags[0].stop && one.tick >= noticedTick);
    flags.push({ stop, label: 'hash noticed' });
  }

  const notes = [
    ...film.notes,
    frames.length < film.momentCount &&
      `State is kept for ${frames.length} of ${film.momentCount} comparisons: those nearest to the failure.`,
    rows.isCut &&
      'Parts of the state are left out for size, where the table says so. What differs was kept first.',
    events.length < all.length &&
      `The timeline has the ${events.length} of ${all.length} events that are nearest to the failure.`,
  ].filter((note) => note !== false);
  return { reel: { stops, rows: rows.rows, events, flags, path }, notes };
}
