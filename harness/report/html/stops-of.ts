import type { CapturedStates, Comparison } from '../../diagnose/capture-states.js';
import type { ReportedFailure } from '../../run/report-schema.js';
import type { Step } from '../steps.js';
import type { Moment, Row, Stop } from './viewer/failure-view.js';

export type KeptMoment = { comparison: Comparison; moment: Moment };

/** The slider's stops: each kept moment, and each of `ticks` that has none, with the reason. */
export function stopsOf(
  kept: KeptMoment[],
  ticks: number[],
  failure: ReportedFailure,
  { logs = [[], []] }: CapturedStates,
): Stop[] {
  function whyNoState(tick: number): string {
    const seen = logs.map((log) => log.findLast((one) => one.tick === tick));
    if (tick >= failure.tick && (failure.kind === 'crash' || failure.kind === 'hang'))
      return 'The call that failed did not return, so it left no state.';
    const hasPositions = logs.flat().some(({ position }) => position !== undefined);
    if (!hasPositions || (seen[0]?.position ?? -1) === seen[1]?.position)
      return 'The page has no state for this tick: it keeps the comparisons around the failure.';
    const places = seen.map((one, peer) =>
      one?.position === undefined
        ? `peer ${peer} has no position`
        : `peer ${peer} is at position ${one.position}`,
    );
    return `States are compared only at equal positions, and on this tick ${places.join(' and ')}.`;
  }
  const bare = new Set(ticks.filter((tick) => !kept.some(({ moment }) => moment.tick === tick)));
  return [
    ...kept.map(({ moment }) => ({ tick: moment.tick, moment })),
    ...[...bare].map((tick) => ({ tick, note: whyNoState(tick) })),
  ].sort((a, b) => a.tick - b.tick);
}

/**
 * If the step is a repair or a restore, names the stops on either side of it, and tells of a
 * difference that outlasts a repair. Gives the first stop after it, and the one on which that
 * difference ends, if the page has them.
 */
export function markMending(stops: Stop[], kept: KeptMoment[], rows: Row[], step: Step) {
  const { category, event } = step;
  if (!event || (category !== 'repairs' && event.action !== 'restore')) return {};
  const { peer, tick } = event;
  const noun = category === 'repairs' ? 'repair' : 'restore';
  // The simulation's own repair happens within a step.
  const isInStep = event.kind === 'repair';
  const isAfter = ({ comparison: { pair } }: KeptMoment) => {
    const seen = pair.findLast((one) => one.peer === peer);
    return seen && (seen.tick === tick ? isInStep || seen.cause !== 'step' : seen.tick > tick);
  };
  const at = kept.findIndex(isAfter);
  if (at < 0) return {};
  const [before, after] = [at - 1, at].map((index) =>
    stops.findIndex(({ moment }) => moment && moment === kept[index]?.moment),
  );
  const name = (stop: Stop, when: string) => {
    const label = `${when} the ${noun}${stop.tick === tick ? '' : ` on tick ${tick}`}`;
    if (!stop.label?.includes(label)) stop.label = stop.label ? `${stop.label}, ${label}` : label;
  };
  if (before >= 0) name(stops[before], 'before');
  name(stops[after], 'after');

  const isEqual = ({ moment }: Stop) => moment && !rows[moment.root].differs;
  const equal = stops.findIndex((stop, index) => index >= after && isEqual(stop));
  if (noun === 'restore' || equal === after) return { after };
  const end =
    equal < 0
      ? 'The peers are not seen to agree again.'
      : `The peers agree again on tick ${stops[equal].tick}.`;
  const note = `What is marked below still differs after peer ${peer}'s repair on tick ${tick}. ${end}`;
  for (const stop of stops.slice(after, equal < 0 ? undefined : equal))
    if (stop.moment) stop.note = note;
  return { after, equalAgain: equal < 0 ? undefined : equal };
}
