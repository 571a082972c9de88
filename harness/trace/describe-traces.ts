import { plainText } from '../plumbing/text.js';
import type { ShownValue } from '../state/show-value.js';
import { DIFFERENCES_SHOWN_MAX, type TraceReport } from './compare-traces.js';
import type { TraceSummary } from './read-trace.js';

const HASH_LENGTH_MAX = 200;
const SIDES = ['A', 'B'];

const count = (amount: number, noun: string) => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

/** The result of `lockcheck diff`, for a terminal. */
export function describeTraces(report: TraceReport): string {
  const lines = [
    ...(report.verdict === 'fail' ? describeDifference(report) : describeNoDifference(report)),
    '',
    ...report.traces.flatMap((trace, side) => describeTrace(trace, SIDES[side], report)),
  ];
  const { overlap, ticksCompared } = report;
  if (overlap) {
    const range = `${overlap.firstTick} to ${overlap.lastTick}`;
    lines.push(`Compared where they overlap: ${count(ticksCompared, 'tick')}, ${range}.`);
  }
  return lines.map(plainText).join('\n');
}

function describeNoDifference({ verdict, statesCompared, ticksCompared }: TraceReport): string[] {
  if (verdict === 'inconclusive') return ['Inconclusive: the traces have no tick in common.'];
  const states = statesCompared > 0 ? `state on ${statesCompared}` : 'no tick has state in both';
  return [`The traces agree: hashes on ${count(ticksCompared, 'tick')}, and ${states}.`];
}

function describeDifference({ tick, lastEqualTick, hash, state }: TraceReport): string[] {
  const before =
    lastEqualTick === null ? ', the first that both have' : `; they agree at tick ${lastEqualTick}`;
  const lines = [`The traces first differ at tick ${tick}${before}.`, ''];
  const at = (place: NonNullable<typeof hash | typeof state>) =>
    `at tick ${place.tick} (A line ${place.lines[0]}, B line ${place.lines[1]})`;

  if (hash) {
    lines.push(`Hashes first differ ${at(hash)}:`);
    lines.push(
      ...bothValues(hash.values.map((text) => ({ text: text.slice(0, HASH_LENGTH_MAX) }))),
    );
    if (hash.isStateEqual) lines.push('The recorded state is equal on that tick.');
  } else {
    lines.push('The hashes never differ, so they do not cover this state.');
  }

  if (state) {
    const isCapped = state.differences.length === DIFFERENCES_SHOWN_MAX;
    const cap = isCapped ? `; the first ${DIFFERENCES_SHOWN_MAX} paths` : '';
    lines.push(`State first differs ${at(state)}${cap}:`);
    for (const { path, values } of state.differences) {
      lines.push(`  ${path || '(the whole state)'}`, ...bothValues(values));
    }
  } else if (!hash?.isStateEqual) {
    lines.push('No recorded state differs. Record "state" in both traces there to get a path.');
  }
  return lines;
}

function bothValues(values: readonly ShownValue[]): string[] {
  return values.map(
    ({ text, bits }, side) => `    ${SIDES[side]}  ${text}${bits ? ` (${bits})` : ''}`,
  );
}

function describeTrace(trace: TraceSummary, side: string, report: TraceReport): string[] {
  const { path, ticks, firstTick, lastTick, repeatedLines, cutLine } = trace;
  const range = ticks > 0 ? `, ${firstTick} to ${lastTick}` : '';
  const lines = [`${side}  ${path}: ${count(ticks, 'tick')}${range}`];
  const alone = ticks - report.ticksCompared;
  if (alone > 0) lines.push(`   Not compared: ${count(alone, 'tick')} that the other trace lacks.`);
  if (repeatedLines > 0) lines.push(`   Left out: ${count(repeatedLines, 'repeated line')}.`);
  if (cutLine !== null) lines.push(`   Left out: line ${cutLine}, the last, which is cut short.`);
  return lines;
}
