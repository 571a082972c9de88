// How far a run looked, and what its verdict leaves unsaid, in the same sentences for every output.

import { counted, grouped } from '../plumbing/text.js';
import type { Report, SubjectReport } from '../run/report-schema.js';
import { idleCommandsOf, unreachedProbesOf } from '../run/verdict.js';

const FUNCTIONS_SHOWN_MAX = 5;
const PATTERNS_SHOWN_MAX = 10;

const percent = (part: number, whole: number) =>
  part > 0 && part < whole / 100 ? 'under 1%' : `${Math.floor((100 * part) / whole)}%`;

/** How the run was cut down from a default one, if it was. */
function narrowingOf({ leftOut, hasFullBudget, isWhole }: SubjectReport): string[] {
  const unnamed = isWhole ? [] : ['some properties or differences left out'];
  return [
    ...(leftOut.length > 0 ? [`without ${leftOut.join(', ')}`] : unnamed),
    ...(hasFullBudget ? [] : ['less than the default budget']),
  ];
}

/** For the verdict line of a pass that shows less than a default run would. */
export function narrowedNote({ verdict, seed, subjects }: Report): string | undefined {
  const ways = [...new Set(subjects.flatMap(narrowingOf))];
  const isNarrowed = verdict === 'pass' && seed !== null && ways.length > 0;
  return isNarrowed ? `narrowed: ${ways.join('; ')}` : undefined;
}

function functionsNote(patterns: string[]): string[] {
  if (patterns.length === 0) return [];
  const shown = patterns
    .slice(0, PATTERNS_SHOWN_MAX)
    .map((pattern) => pattern || 'the state itself');
  const more = patterns.length > shown.length ? ` and ${patterns.length - shown.length} more` : '';
  return [
    `Functions in state were passed over, so what their closures hold was not compared: ${shown.join(', ')}${more}.`,
  ];
}

/** Sentences that a reader of the verdict should not miss. */
export function warningsOf(
  { shard, seed, inconclusive }: Report,
  subject: SubjectReport,
): string[] {
  // Only a whole search that ran to its end can say that something never happened.
  const isWhole = !shard && seed !== null && subject.properties.at(0)?.status === 'passed';
  const named = (what: string, names: string[]) => {
    const text = `${what}: ${names.join(', ')}.`;
    const isSaid = inconclusive.includes(`${subject.name}: ${text.replace('T', 't')}`);
    return isWhole && names.length > 0 && !isSaid ? [text] : [];
  };
  const unmatched = Object.keys(subject.ignored).filter(
    (pattern) => subject.ignored[pattern] === 0,
  );
  return [
    ...subject.warnings,
    ...functionsNote(subject.functionsPassedOver),
    ...named('These patterns of `ignore` never matched', unmatched),
    ...named('These commands never had an effect', idleCommandsOf(subject)),
    ...named('These probes were never reached', unreachedProbesOf(subject)),
    ...(subject.knownFailures > 0
      ? [`${counted(subject.knownFailures, 'scenario')} ended at a known bug.`]
      : []),
  ];
}

export function reachLines({ reach, runs, properties }: SubjectReport): string[] {
  if (properties.length === 0 || runs === 0) return [];
  const { lines, linesRun, explored, uncompared, matchesFinished, commands } = reach;
  const left =
    uncompared > 0
      ? `; ${grouped(uncompared)} that reached something new were left uncompared`
      : '';
  const shares = Object.entries(commands)
    .filter(([, { played }]) => played > 0)
    .map(([type, { played, effective }]) => `${type} ${percent(effective, played)}`);
  const functions = reach.neverRan
    .slice(0, FUNCTIONS_SHOWN_MAX)
    .map(({ name, file, line }) => `${name} (${file}:${line})`);
  return [
    lines > 0 &&
      `lines run: ${grouped(linesRun)} of ${grouped(lines)} (${percent(linesRun, lines)})`,
    functions.length > 0 && `largest functions never run: ${functions.join(', ')}`,
    explored > 0 && `explored: ${counted(explored, 'scenario')}${left}`,
    reach.hasEnd && `matches finished: ${matchesFinished} of ${runs}`,
    shares.length > 0 && `commands with an effect: ${shares.join(', ')}`,
  ].filter((line) => line !== false);
}
