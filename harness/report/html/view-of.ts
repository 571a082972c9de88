import { type CapturedStates, type Comparison, tickOfPair } from '../../diagnose/capture-states.js';
import { sameHash } from '../../play/compare.js';
import type { Kind } from '../../play/failure.js';
import type { ReportedFailure } from '../../run/report-schema.js';
import type { Capture } from '../../runtime/protocol.js';
import { diffState } from '../../state/diff-state.js';
import { showValue } from '../../state/show-value.js';
import { isReportedOnly } from '../describe-failure.js';
import { historyLines, type Step, stepsOf } from '../steps.js';
import { clipped } from './element.js';
import { StateRows } from './state-rows.js';
import { type KeptMoment, markMending, stopsOf } from './stops-of.js';
import type {
  FailureView,
  MapEntity,
  Moment,
  Point,
  Sides,
  TimelineEvent,
} from './viewer/failure-view.js';

const VIEW_BYTES_MAX = 1_000_000;
const EVENTS_MAX = 100;

const FLAGS: Record<Kind, string> = {
  desync: 'first difference',
  'hash-only': 'hashes differ',
  'blind-spot': 'missed by the hash',
  'no-convergence': 'differs after repair',
  stuck: 'stuck',
  crash: 'crash',
  hang: 'hang',
  flaky: 'seen once',
};

function sidesOf({ pair, origins }: Comparison): Sides<string> {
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

function momentOf(comparison: Comparison, rows: StateRows, exact: boolean): Moment {
  const { pair } = comparison;
  const captures = pair.map(({ capture }) => capture as Capture);
  const hasOwnHash = pair.some(({ hash, digest }) => hash !== digest);
  return {
    tick: tickOfPair(pair),
    sides: sidesOf(comparison),
    hashes: hasOwnHash ? [showValue(pair[0].hash).text, showValue(pair[1].hash).text] : undefined,
    hashDiffers: !sameHash(...pair),
    root: rows.add([captures[0].state, captures[1].state]),
    ...entitiesOf(captures, exact),
  };
}

/** The most telling moments that fit, in the order of play. */
function momentsOf({ comparisons }: CapturedStates, rows: StateRows, exact: boolean) {
  const kept: KeptMoment[] = [];
  let bytes = 0;
  for (const comparison of comparisons) {
    if (bytes + rows.bytes > VIEW_BYTES_MAX) break;
    const moment = momentOf(comparison, rows, exact);
    bytes += Buffer.byteLength(JSON.stringify(moment));
    kept.push({ comparison, moment });
  }
  const failed = kept.at(0)?.moment;
  return { failed, kept: kept.sort((a, b) => a.comparison.index - b.comparison.index) };
}

/** What the viewer shows of a failure, and a note on each thing that had to be left out. */
export function viewOf(
  failure: ReportedFailure,
  captured: CapturedStates,
): { view: FailureView; notes: string[] } {
  const { tick, path, kind, hashNoticedTick: noticedTick } = failure;
  const exact = failure.caseData.exact ?? false;
  const rows = new StateRows(exact, path);
  const { failed, kept } = momentsOf(captured, rows, exact);

  const all = [
    ...historyLines(failure.caseData).map(
      (text): Step => ({ tick: 0, category: 'commands', text }),
    ),
    ...stepsOf(failure.caseData, captured.events ?? failure.events),
  ];
  const distance = (event: { tick: number }) => Math.abs(event.tick - tick);
  const nearest = new Set(all.toSorted((a, b) => distance(a) - distance(b)).slice(0, EVENTS_MAX));
  const shown = all.filter((event) => nearest.has(event));
  const ticks = [0, tick, noticedTick ?? tick, ...shown.map((event) => event.tick)];
  const stops = stopsOf(kept, ticks, failure, captured);

  const ends = new Set<number>();
  const events = shown.map((step): TimelineEvent => {
    const { after, equalAgain } = markMending(stops, kept, rows.rows, step);
    if (equalAgain !== undefined) ends.add(equalAgain);
    const stop = after ?? stops.findIndex(({ tick }) => tick === step.tick);
    return { tick: step.tick, category: step.category, text: clipped(step.text), stop };
  });

  const failedStop = stops.findIndex((stop) =>
    failed?.tick === tick ? stop.moment === failed : stop.tick === tick,
  );
  const isReported = isReportedOnly(failure);
  const restore = events.findLast((event) => event.category === 'restores' && event.tick <= tick);
  const isSymptom = restore !== undefined && restore.tick < tick && kind === 'desync';
  const label = isReported ? 'check failed' : isSymptom ? 'first symptom' : FLAGS[kind];
  const flags = [{ stop: failedStop, label }];
  if (typeof noticedTick === 'number') {
    const stop = stops.findIndex((one, index) => index >= failedStop && one.tick >= noticedTick);
    flags.push({ stop, label: 'hash noticed' });
  }
  if (restore) flags.push({ stop: restore.stop, label: 'snapshot restored' });
  for (const stop of ends) flags.push({ stop, label: 'equal again' });

  // A call that did not return has no state of its own, so the page opens on the last before it.
  const lastState = stops.findLastIndex(({ moment }, index) => moment && index <= failedStop);
  const start = (kind === 'crash' || kind === 'hang') && lastState >= 0 ? lastState : failedStop;
  const failedMoment = stops[failedStop].moment;
  const notes = [
    isReported &&
      failedMoment !== undefined &&
      !rows.rows[failedMoment.root].differs &&
      `The peers' states are equal on tick ${tick}. What failed is the check that the message describes.`,
    ...captured.notes,
    kept.length < captured.comparisonCount &&
      `State is kept for ${kept.length} of ${captured.comparisonCount} comparisons: those nearest to the failure.`,
    rows.isCut &&
      'Parts of the state are left out for size, where the table says so. What differs was kept first.',
    events.length < all.length &&
      `The timeline has the ${events.length} of ${all.length} events that are nearest to the failure.`,
  ].filter((note) => note !== false);
  return { view: { stops, start, rows: rows.rows, events, flags, path }, notes };
}

const ENTITIES_MAX = 300;
const DIFFERENCES_MAX = 20_000;

/** `positions()` is the subject's, and a desync may well put a NaN there. */
function pointOf(value: unknown): Point | null {
  const { 0: x, 1: y } = Object(value);
  return Number.isFinite(x) && Number.isFinite(y) ? [x, y] : null;
}

/** How many paths differ where the failure was found. Undefined if the page has no state there. */
export function differenceCount(failure: ReportedFailure, captured: CapturedStates | undefined) {
  const pair = captured?.comparisons.at(0)?.pair;
  if (!pair || tickOfPair(pair) !== failure.tick) return undefined;
  const order = pair.every((seen) => seen.order !== undefined);
  const options = { exact: failure.caseData.exact ?? false, order, countMax: DIFFERENCES_MAX };
  const { length } = diffState(pair[0].capture?.state, pair[1].capture?.state, options);
  return length < DIFFERENCES_MAX ? length : undefined;
}

/** Each differing path, and all above it. */
function differingPaths([first, second]: Capture[], exact: boolean): Set<string> {
  const paths = new Set<string>();
  for (const { path } of diffState(first.state, second.state, {
    exact,
    countMax: DIFFERENCES_MAX,
  })) {
    for (let end = path.length; end > 0; end = path.lastIndexOf('.', end - 1)) {
      paths.add(path.slice(0, end));
    }
  }
  return paths;
}

/** Both sides' entities for the map. If there are too many, those that differ stay. */
function entitiesOf(captures: Capture[], exact: boolean): Pick<Moment, 'entities' | 'entitiesCut'> {
  const sides = captures.map(({ positions }) => new Map(Object.entries(positions ?? {})));
  const paths = new Set(sides.flatMap((side) => [...side.keys()]));
  const differing = paths.size > 0 ? differingPaths(captures, exact) : paths;
  const entities = [...paths]
    .map((path): MapEntity => {
      const differs = differing.has(path) || sides.some((side) => !side.has(path));
      return {
        path: clipped(path),
        points: [pointOf(sides[0].get(path)), pointOf(sides[1].get(path))],
        differs: differs || undefined,
      };
    })
    .filter(({ points }) => points.some(Boolean))
    .sort((a, b) => Number(b.differs ?? false) - Number(a.differs ?? false))
    .slice(0, ENTITIES_MAX);
  return { entities, entitiesCut: paths.size - entities.length };
}
