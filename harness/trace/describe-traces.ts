import { plainText } from '../plumbing/text.js';
import type { ShownValue } from '../state/show-value.js';
import type { TraceReport } from './compare-traces.js';
import { DIFFERENCES_SHOWN_MAX } from './diff-entries.js';
import type { TraceSummary } from './read-trace.js';

const HASH_LENGTH_MAX = 200;
const SIDES = ['A', 'B'];

const count = (amount: number, noun: string) => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

/** The result of `lockcheck diff`, for a terminal. */
export function describeTraces(report: TraceReport): string {
  const lines = [
    ...(report.verdict === 'fail' ? describeDifference(report) : describeNoDifference(report)),
    ...describeAllowances(report),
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

function describeNoDifference({ verdict, statesCompared, hashesCompared }: TraceReport): string[] {
  if (verdict === 'inconclusive') {
    return ['Inconclusive: the traces have no tick in common on which both record the same thing.'];
  }
  if (hashesCompared === 0) return [`The traces agree: state on ${count(statesCompared, 'tick')}.`];
  const states = statesCompared > 0 ? `state on ${statesCompared}` : 'no tick has state in both';
  return [`The traces agree: hashes on ${count(hashesCompared, 'tick')}, and ${states}.`];
}

function describeDifference(report: TraceReport): string[] {
  const { tick, lastEqualTick, hash, state, order } = report;
  const before =
    lastEqualTick === null ? ', the first that both have' : `; they agree at tick ${lastEqualTick}`;
  const lines = [`The traces first differ at tick ${tick}${before}.`, ''];
  const at = (place: NonNullable<typeof hash | typeof state | typeof order>) =>
    `at tick ${place.tick} (A line ${place.lines[0]}, B line ${place.lines[1]})`;

  if (hash) {
    lines.push(`Hashes first differ ${at(hash)}:`);
    lines.push(
      ...bothValues(hash.values.map((text) => ({ text: text.slice(0, HASH_LENGTH_MAX) }))),
    );
    if (hash.isStateEqual) lines.push('The recorded state is equal on that tick.');
  } else if (report.hashesCompared > 0) {
    lines.push('The hashes never differ, so they do not cover this state.');
  }

  if (order?.isDifference) {
    lines.push(`Only the order of entities differs ${at(order)}:`);
    lines.push(`  ${order.path || '(the whole state)'}`, ...bothValues(order.values));
  }
  if (state) {
    const isCapped = state.differences.length === DIFFERENCES_SHOWN_MAX;
    const cap = isCapped ? `; the first ${DIFFERENCES_SHOWN_MAX} paths` : '';
    lines.push(`State first differs ${at(state)}${cap}:`);
    for (const { path, values } of state.differences) {
      lines.push(`  ${path || '(the whole state)'}`, ...bothValues(values));
    }
    if (
      state.tick !== hash?.tick &&
      (!hash || state.tick < hash.tick) &&
      (report.hashesCompared > 0 || lastEqualTick === null)
    ) {
      lines.push('If peers may differ in a key, leave it out with --ignore KEY.');
    }
  } else if (!hash?.isStateEqual && !order?.isDifference) {
    lines.push('No recorded state differs. Record "state" in both traces there to get a path.');
  }
  for (const [side, { lastTick, rollbackTicksMax }] of report.traces.entries()) {
    if (rollbackTicksMax > 0 && Number(tick) > Number(lastTick) - rollbackTicksMax) {
      lines.push(
        `${SIDES[side]} ends so soon after that this may be a prediction which it never corrected.`,
      );
    }
  }
  return lines;
}

/** What differs and is not counted. */
function describeAllowances({ order, ownKeys, unsharedKeys }: TraceReport): string[] {
  const lines = [];
  if (order && !order.isDifference) {
    lines.push(
      `At tick ${order.tick}, ${order.path || 'the state'} has the same entities in another order. ` +
        'That does not count while the hashes agree.',
    );
  }
  if (unsharedKeys.length > 0)
    lines.push(`Not compared where only one trace has them: ${unsharedKeys.join(', ')}.`);
  if (ownKeys.length > 0) {
    lines.push(
      `Taken for each peer's own, being unequal from the start under equal hashes: ${ownKeys.join(', ')}. ` +
        'To compare such a key, name it with --state.',
    );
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
  const { layout, keysLeftOut, rewrittenTicks, otherLines } = trace;
  if (layout && (layout.tick !== 'tick' || layout.hash !== 'hash' || layout.id.length > 0)) {
    const hash =
      layout.hash === null ? 'no hash of the whole tick' : `the hash from "${layout.hash}"`;
    const id = layout.id.length > 0 ? `, a line for each "${layout.id.join('" and "')}"` : '';
    lines.push(`   Read: the tick from "${layout.tick}", ${hash}${id}.`);
  }
  if (rewrittenTicks > 0) {
    lines.push(
      `   Written again: ${count(rewrittenTicks, 'tick')}. The last that is written counts.`,
    );
  }
  if (keysLeftOut.length > 0) lines.push(`   Not compared: ${keysLeftOut.join(', ')}.`);
  const alone = ticks - report.ticksCompared;
  if (alone > 0) lines.push(`   Not compared: ${count(alone, 'tick')} that the other trace lacks.`);
  if (repeatedLines > 0) lines.push(`   Left out: ${count(repeatedLines, 'repeated line')}.`);
  if (otherLines > 0)
    lines.push(`   Left out: ${count(otherLines, 'line')} with nothing to compare.`);
  if (cutLine !== null) lines.push(`   Left out: line ${cutLine}, the last, which is cut short.`);
  return lines;
}
