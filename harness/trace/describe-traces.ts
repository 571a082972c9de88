import { counted, plainText } from '../plumbing/text.js';
import type { ShownValue } from '../state/show-value.js';
import { DIFFERENCES_SHOWN_MAX, type Difference } from './diff-entries.js';
import type { Trace } from './read-trace.js';
import type { Place, TraceReport } from './trace-report.js';

const HASH_LENGTH_MAX = 200;
const SIDES = ['A', 'B'];

/** The result of `lockcheck diff`, for a terminal. */
export function describeTraces(report: TraceReport): string {
  const { overlap, ticksCompared, order, unsharedKeys, traces } = report;
  const hasTicks = traces[0].layout.tick !== null;
  return [
    ...(report.verdict === 'fail'
      ? describeDifference(report, hasTicks)
      : [describeNoDifference(report, hasTicks)]),
    order?.isDifference === false &&
      `At tick ${order.tick}, ${order.path || 'the state'} has the same entities in another order. ` +
        'That does not count while the hashes agree.',
    unsharedKeys.length > 0 &&
      `Not compared where only one trace has them: ${unsharedKeys.join(', ')}.`,
    '',
    ...traces.flatMap((trace, side) => describeTrace(trace, SIDES[side], report)),
    hasTicks &&
      overlap &&
      `Compared where they overlap: ${counted(ticksCompared, 'tick')}, ${overlap.firstTick} to ${overlap.lastTick}.`,
  ]
    .filter((line) => typeof line === 'string')
    .map(plainText)
    .join('\n');
}

function describeNoDifference(
  { verdict, statesCompared, hashesCompared }: TraceReport,
  hasTicks: boolean,
): string {
  if (verdict === 'inconclusive')
    return 'Inconclusive: the traces have no tick in common on which both record the same thing.';
  if (!hasTicks) return 'The traces agree: they hold the same state.';
  if (hashesCompared === 0) return `The traces agree: state on ${counted(statesCompared, 'tick')}.`;
  const states = statesCompared > 0 ? `state on ${statesCompared}` : 'no tick has state in both';
  return `The traces agree: hashes on ${counted(hashesCompared, 'tick')}, and ${states}.`;
}

function describeDifference(report: TraceReport, hasTicks: boolean): string[] {
  const { tick, lastEqualTick, hash, state, order } = report;
  const before =
    lastEqualTick === null ? ', the first that both have' : `; they agree at tick ${lastEqualTick}`;
  const lines = [
    hasTicks ? `The traces first differ at tick ${tick}${before}.` : 'The traces differ.',
    '',
  ];
  const at = ({ tick, lines: [a, b] }: Place) =>
    `${hasTicks ? `at tick ${tick} ` : ''}(A line ${a ?? 'none'}, B line ${b ?? 'none'})`;

  if (hash) {
    const values = hash.values.map((text) => ({ text: text.slice(0, HASH_LENGTH_MAX) }));
    lines.push(`Hashes first differ ${at(hash)}:`, ...bothValues(values));
    if (hash.isStateEqual) lines.push('The recorded state is equal on that tick.');
  } else if (report.hashesCompared > 0 && !state?.differences[0].lines) {
    lines.push('The hashes never differ, so they do not cover this state.');
  }
  if (order?.isDifference)
    lines.push(`Only the order of entities differs ${at(order)}:`, ...underPath(order));
  if (state) {
    const isCapped = state.differences.length === DIFFERENCES_SHOWN_MAX;
    const cap = isCapped ? `; the first ${DIFFERENCES_SHOWN_MAX} paths` : '';
    lines.push(`State first differs ${at(state)}${cap}:`, ...state.differences.flatMap(underPath));
    if (!hash || state.tick < hash.tick)
      lines.push(
        'If peers may differ in a key or a kind of line, leave it out with --ignore WORD.',
      );
  } else if (!hash?.isStateEqual && !order?.isDifference) {
    lines.push('No recorded state differs. Record "state" in both traces there to get a path.');
  }
  for (const [side, { lastTick, rollbackTicksMax }] of report.traces.entries()) {
    if (Number(tick) > Number(lastTick) - rollbackTicksMax)
      lines.push(
        `${SIDES[side]} ends so soon after that this may be a prediction which it never corrected.`,
      );
  }
  return lines;
}

function underPath({ path, values, lines }: Difference): string[] {
  return [`  ${path || (lines ? '(a line)' : '(the whole state)')}`, ...bothValues(values)];
}

function bothValues(values: readonly ShownValue[]): string[] {
  return values.map(
    ({ text, bits }, side) => `    ${SIDES[side]}  ${text}${bits ? ` (${bits})` : ''}`,
  );
}

function describeTrace(trace: Trace, side: string, report: TraceReport) {
  const { path, ticks, firstTick, lastTick, cutLine, keysLeftOut, rewrittenTicks, otherLines } =
    trace;
  const { tick, hash, isHexadecimal } = trace.layout;
  const alone = ticks - report.ticksCompared;
  const base = isHexadecimal ? ' in hexadecimal' : '';
  const roles = `the tick from "${tick}"${base}${hash ? `, the hash from "${hash}"` : ''}`;
  const range =
    tick === null
      ? 'one state. If it has ticks, name their key with --tick.'
      : `${counted(ticks, 'tick')}, ${firstTick} to ${lastTick}`;
  return [
    `${side}  ${path}: ${ticks > 0 ? range : 'no ticks'}`,
    tick !== null && (tick !== 'tick' || hash !== 'hash') && `   Read: ${roles}.`,
    rewrittenTicks > 0 &&
      `   Written again: ${counted(rewrittenTicks, 'tick')}. The last that is written counts.`,
    keysLeftOut.length > 0 && `   Not compared: ${keysLeftOut.join(', ')}.`,
    alone > 0 && `   Not compared: ${counted(alone, 'tick')} that the other trace lacks.`,
    otherLines > 0 &&
      `   Left out: ${counted(otherLines, 'line')} of a preamble or other messages.`,
    cutLine !== null && `   Left out: line ${cutLine}, the last, which is cut short.`,
  ];
}
