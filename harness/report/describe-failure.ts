import type { CaseData } from '../corpus/case-schema.js';
import { remediesOf } from '../differences/table.js';
import type { Kind } from '../play/failure.js';
import { inlineJson, plainText, shellWord } from '../plumbing/text.js';
import type { ReportedFailure } from '../run/report-schema.js';
import { listed } from './reach.js';
import { stepLines } from './steps.js';

/** One part of an explanation. */
interface Fact {
  label: string;
  lines: string[];
  /** Given for a side's value, which its one line shows. */
  value?: ReportedFailure['values'][number];
}

const MEANINGS: Record<Kind, string> = {
  desync: 'state differs',
  'hash-only': 'the hashes differ, and state does not',
  'blind-spot': 'a fault changed state, and the hashes still agree',
  'no-convergence': 'the peers differ after repair',
  stuck: 'a peer makes no progress',
  crash: 'the simulation threw or died',
  hang: 'a call did not return',
  flaky: 'it comes and goes',
};

/** Where only a message tells what is wrong, the peers' states may well be equal. */
const MEANINGS_OF_MESSAGE: Partial<Record<Kind, string>> = {
  desync: 'a check failed',
  'hash-only': 'a check failed',
  'blind-spot': 'a check failed',
  'no-convergence': 'recovery from a fault went wrong',
};

const UNFINISHED = 'was not finished. `lockcheck shrink` goes on with the case.';
const CHANGES_SHOWN_MAX = 8;
const LINE_LENGTH_MAX = 400;

/** A native program's place may lack a column, or a line too. */
const placeText = ({ file, line, column }: NonNullable<ReportedFailure['thrownAt']>) =>
  [file, line, column].filter(Boolean).join(':');

/** No fact at all if it has no line. */
function fact(label: string, ...given: (string | false | null | undefined)[]): Fact[] {
  const lines = given.filter((line) => typeof line === 'string');
  return lines.length > 0 ? [{ label, lines }] : [];
}

/** The line that replays the case, safe to paste into a POSIX shell. */
export function replayLine(casePath: string): string {
  const path = casePath.startsWith('-') ? `./${casePath}` : casePath;
  return `npx lockcheck replay ${shellWord(path)}`;
}

/** Whether a property or the simulation reported it, with no two values that differ. */
export function isReportedOnly({ kind, message, values, path }: ReportedFailure): boolean {
  return (
    kind in MEANINGS_OF_MESSAGE && message !== undefined && values.length === 0 && path === null
  );
}

export function failureHeadline(failure: ReportedFailure): string {
  const { subject, property, kind, tick, unmet, caseData } = failure;
  if (unmet && caseData.expect === 'fail') {
    return plainText(
      `${subject}: a stored ${caseData.property} case does not meet its expectation`,
    );
  }
  if (failure.recording && kind === 'desync')
    return plainText(`${subject}: ${failure.recording} does not play as recorded on tick ${tick}`);
  const isUnsettled =
    kind === 'no-convergence' && failure.peers && !caseData.faults && !caseData.plan;
  const meaning = isUnsettled
    ? 'the peers differ after the network has healed'
    : (isReportedOnly(failure) ? MEANINGS_OF_MESSAGE : MEANINGS)[kind];
  const place = failure.position === undefined ? '' : `, at position ${failure.position}`;
  return plainText(`${subject}: ${property} failed on tick ${tick}${place} (${kind}: ${meaning})`);
}

/** Such as "3 peers, delay and leave". */
function needsOf({ peers = 2, differences, unexplained, caseData }: ReportedFailure): string {
  if (unexplained) return `not established; its case has ${peers} peers`;
  const most = Math.max(0, ...(caseData.delays ?? []));
  const latency = most > 0 ? [`a latency of ${most + 1} ticks`] : [];
  const fault = caseData.network ? [] : ['no network fault'];
  return new Intl.ListFormat('en-GB').format([
    `${peers} peers`,
    ...differences,
    ...latency,
    ...fault,
  ]);
}

function settingsOf(data: CaseData): string {
  const { against, mode, defect, seed, plan, localPlayers, frames, delays, inputs, setup } = data;
  const run = { against, mode, defect, engine: data.requires?.engine, seed, plan };
  const settings = { ...run, ...data.environment, localPlayers, frames, delays, inputs, setup };
  return Object.entries(settings)
    .flatMap(([name, value]) => (value === undefined ? [] : `${name} ${inlineJson(value)}`))
    .join(', ');
}

function engineFacts({ first, needed, calls }: NonNullable<ReportedFailure['engine']>): Fact[] {
  return [
    fact('engine', `needs ${needed}: it does not show when both peers run on ${first}`),
    ...calls.flatMap((found) => [
      fact('engine call', `${placeText(found)} ${found.call}`),
      fact(`on ${first}`, found.results[0]),
      fact(`on ${needed}`, found.results[1]),
    ]),
  ].flat();
}

function blindSpotRemedy({ kind, path, otherPaths }: ReportedFailure): string[] {
  if (kind !== 'blind-spot' || path === null) return [];
  const cancelling =
    'If hash() reads all of these, their changes cancel out in it. Use a hash that mixes its input, such as xxHash.';
  return [
    'Make hash() read this value, or list it under unhashed.',
    ...(otherPaths.length > 0 ? [cancelling] : []),
  ];
}

/** The explanation, for every output. */
export function explanationOf(failure: ReportedFailure): Fact[] {
  const { kind, system, differences, hashNoticedTick, thrownAt, otherPaths, caseData } = failure;
  const { callSites, changed = [], variables = [], ownDifferences = {} } = failure;
  const noticed = hashNoticedTick === null ? 'never noticed' : `noticed on tick ${hashNoticedTick}`;
  const isOpen = failure.unexplained || kind === 'flaky';
  const unblamed = isOpen ? 'none blamed: the cause was not established' : 'none needed';
  const hasNoSystem = (isReportedOnly(failure) || kind === 'stuck') && system === 'step';
  const values = failure.values.map((value): Fact => {
    const { side, text, bits } = value;
    const version = side.replace('peer 0', 'before').replace('peer 1', 'now');
    const label = caseData.against && !caseData.peers ? version : side;
    return { label, lines: [bits ? `${text}  (${bits})` : text], value };
  });
  return [
    fact('stored case', failure.unmet),
    fact('recording', failure.recording),
    fact('message', ...(failure.message?.split('\n') ?? [])),
    fact('thrown at', thrownAt && placeText(thrownAt)),
    fact('path', failure.path),
    values,
    fact('also', otherPaths.length > 0 && otherPaths.join(', ')),
    fact('system', !hasNoSystem && system),
    fact('changed', changed.length > 0 && listed(changed, CHANGES_SHOWN_MAX)),
    fact('hash', hashNoticedTick !== undefined && noticed),
    fact(
      failure.peers ? 'needs' : 'differences',
      failure.peers ? needsOf(failure) : differences.join(', ') || unblamed,
      ...Object.entries(ownDifferences).map(([name, text]) => `${name}: ${text}`),
    ),
    failure.engine ? engineFacts(failure.engine) : [],
    fact('call site', ...callSites.map((site) => `${placeText(site)} (${site.builtIn})`)),
    fact('variable', ...variables.map(({ name, file, line }) => `${file}:${line} (${name})`)),
    fact('remedy', ...differences.flatMap((one) => remediesOf(one, callSites, failure.native))),
    fact('remedy', ...blindSpotRemedy(failure)),
    fact('settings', settingsOf(caseData)),
    fact('commands', ...stepLines(failure)),
    fact('shrinking', failure.search?.isUnfinished && UNFINISHED),
  ].flat();
}

/** The lines under a failure's headline. They are safe for a terminal and for a CI log. */
export function failureDetails(failure: ReportedFailure): string[] {
  const cut = (text: string) =>
    text.length > LINE_LENGTH_MAX
      ? `${text.slice(0, LINE_LENGTH_MAX)}… (cut here: the JSON report has all of it)`
      : text;
  const facts = [
    ...explanationOf(failure).map(({ label, lines }) => ({ label, lines: lines.map(cut) })),
    ...fact('replay', failure.case && replayLine(failure.case)),
  ];
  const width = Math.max(...facts.map(({ label }) => label.length));
  return facts.flatMap(({ label, lines }) =>
    lines.map((text, at) => plainText(`  ${(at === 0 ? label : '').padEnd(width)}  ${text}`)),
  );
}

export function describeFailure(failure: ReportedFailure): string {
  return [failureHeadline(failure), ...failureDetails(failure)].join('\n');
}
