// How far a run looked, and what its verdict leaves unsaid, in the same sentences for every output.

import type { NetworkFaultName } from '../contract/session.js';
import { counted, grouped } from '../plumbing/text.js';
import type { Report, SubjectReport } from '../run/report-schema.js';
import { idleCommandsOf, unreachedProbesOf } from '../run/verdict.js';

/** A line names this many things, and counts the rest. The JSON report has them all. */
const NAMED_MAX = 5;
/** Below this share of the time, leaving a path out of the state would gain little. */
const DEAR_READING_SHARE = 0.1;

/** What a fault hits, where that is not messages. */
const HIT: Partial<Record<string, string>> = {
  pause: 'tick',
  disconnect: 'link',
  'late-join': 'peer',
  restart: 'peer',
  leave: 'peer',
} satisfies Partial<Record<NetworkFaultName, string>>;

export function listed(names: readonly string[], most = NAMED_MAX): string {
  const more = names.length > most + 1 ? names.length - most : 0;
  return names.slice(0, names.length - more).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export const percent = (part: number, whole: number) =>
  part > 0 && part < whole / 100 ? 'under 1%' : `${Math.floor((100 * part) / whole)}%`;

const linesOf = (lines: (string | false)[]) => lines.filter((line): line is string => !!line);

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
    return isWhole && names.length > 0 && !isSaid && `${what}: ${listed(names, 2 * NAMED_MAX)}.`;
  };
  const unmatched = Object.keys(subject.ignored).filter(
    (pattern) => subject.ignored[pattern] === 0,
  );
  const unhit = Object.keys(subject.networkHits).filter((type) => subject.networkHits[type] === 0);
  const functions = listed(subject.functionsPassedOver.map((path) => path || 'the state itself'));
  return linesOf([
    ...subject.warnings,
    functions !== '' &&
      `Functions in state were passed over, so what their closures hold was not compared: ${functions}.`,
    named('These patterns of `ignore` never matched', unmatched),
    // In a heavy game, only some matches are played again to tell.
    named(
      `These commands ${subject.cost ? 'were not seen to have' : 'never had'} an effect`,
      idleCommandsOf(subject),
    ),
    named('These network faults never hit anything', unhit),
    named('These probes were never reached', unreachedProbesOf(subject)),
    subject.knownFailures > 0 &&
      `${counted(subject.knownFailures, 'scenario')} met a known bug, and ${grouped(subject.endedAtKnownBugs)} of them could not be checked past it.`,
  ]);
}

/** The one thing that would most widen what a pass shows. */
export function adviceOn({ reach, runs }: SubjectReport): string | undefined {
  if (reach.lateBranches > 0)
    return "matches were still reaching new code when the subject's `ticks` ended them. Raise it, or leave it out.";
  if (reach.hasEnd && reach.matchesFinished < runs / 4)
    return 'few matches were played to their end. Raise `ticks`.';
  if (reach.uncompared > 0) return 'raise --runs, or use --time, to compare all that was reached.';
  return reach.neverRan.length > 0
    ? 'see what a player must do to get to the functions that never ran.'
    : undefined;
}

function changedLines({ name, linesRun, linesNotRun }: NonNullable<SubjectReport['against']>) {
  const count = linesRun.length + linesNotRun.length;
  return [
    `against ${name}${count > 0 ? `: ${counted(count, 'changed line')}` : ''}`,
    linesRun.length > 0 && `changed lines that ran: ${listed(linesRun)}`,
    linesNotRun.length > 0 && `changed lines that never ran: ${listed(linesNotRun)}`,
  ];
}

/** What the peers were put through. */
function trialLines({ faults, blindSpots, differences, ...subject }: SubjectReport) {
  const { repaired, ineffective, knownBlindSpots, noticed } = faults;
  const unrepaired = `${noticed} noticed by the hash (repair needs snapshot() and restore())`;
  const commonest = Object.keys(blindSpots).sort(
    (a, b) => blindSpots[b].faults - blindSpots[a].faults,
  );
  const where = commonest.length > 0 ? ` (${listed(commonest, 2)})` : '';
  const tried = Object.keys(differences);
  const met = listed(tried.filter((name) => differences[name].met > 0));
  const hits = Object.entries(subject.networkHits)
    .filter(([, count]) => count > 0)
    .map(([type, count]) => `${type} ${counted(count, HIT[type] ?? 'message')}`);
  return [
    noticed + repaired + ineffective + knownBlindSpots > 0 &&
      `faults: ${noticed > 0 ? unrepaired : `${repaired} repaired`}, ${ineffective} ineffective, ${knownBlindSpots} in known blind spots${where}`,
    tried.length > 0 &&
      `differences: ${tried.length} tried, of which the game met ${met || 'none'}`,
    linesOf([
      subject.positionsCompared > 0 && `positions compared: ${grouped(subject.positionsCompared)}`,
      hits.length > 0 && `network faults hit: ${hits.join(', ')}`,
    ]).join('; '),
  ];
}

function costLines({ cost, properties }: SubjectReport) {
  // After a failure, most of the time has gone into its diagnosis.
  if (cost === undefined || properties.some(({ status }) => status === 'failed')) return [];
  const { allMs, gameMs, readingMs, choosingMs, heaviest } = cost;
  const ownMs = Math.max(0, allMs - gameMs - readingMs);
  const wholeMs = gameMs + readingMs + ownMs + choosingMs;
  const share = (ms: number) => percent(ms, wholeMs);
  const paths = heaviest.slice(0, 3).map(({ pattern, share }) => `${pattern} ${percent(share, 1)}`);
  const isDear = readingMs >= DEAR_READING_SHARE * wholeMs;
  return [
    `time: ${share(gameMs)} the game, ${share(readingMs)} reading its state, ${share(choosingMs)} exploring and generating, ${share(ownMs)} the rest of lockcheck`,
    isDear && paths.length > 0 && `heaviest paths of the state: ${paths.join(', ')}`,
  ];
}

/** How far into the game the compared scenarios got. */
function playLines({ reach, runs, properties, declaredProbes, probes }: SubjectReport) {
  const { lines, linesRun, explored, uncompared, matchesFinished, commands } = reach;
  const left =
    uncompared > 0
      ? `; ${grouped(uncompared)} that reached something new were left uncompared`
      : '';
  const shares = Object.entries(commands)
    .filter(([, { played }]) => played > 0)
    .sort(([, a], [, b]) => a.effective / a.played - b.effective / b.played)
    .map(([type, { played, effective }]) => `${type} ${percent(effective, played)}`);
  const functions = reach.neverRan
    .slice(0, 3)
    .map(({ name, file, line }) => `${name} (${file}:${line})`);
  // Only a search that ran to its end can say that a call was never reached.
  const unreached = properties[0].status === 'passed' ? reach.unreachedSites : [];
  const sites = new Set(unreached.map(({ file, line, builtIn }) => `${file}:${line} (${builtIn})`));
  const reached = declaredProbes.filter((probe) => Object.hasOwn(probes, probe));
  return [
    linesOf([
      lines > 0 &&
        `lines run: ${grouped(linesRun)} of ${grouped(lines)} (${percent(linesRun, lines)})`,
      declaredProbes.length > 0 && `probes: ${reached.length} of ${declaredProbes.length} reached`,
    ]).join('; '),
    functions.length > 0 && `largest functions never run: ${functions.join(', ')}`,
    sites.size > 0 && `risky calls never reached: ${listed([...sites])}`,
    explored > 0 && `explored: ${counted(explored, 'scenario')}${left}`,
    reach.hasEnd && `matches finished: ${matchesFinished} of ${runs}`,
    shares.length > 0 && `commands with an effect, lowest first: ${listed(shares)}`,
  ];
}

export function reachLines(subject: SubjectReport): string[] {
  const { properties, against, runs } = subject;
  // A replay does not set out to reach anything.
  if (properties.length === 0) return [];
  return linesOf([
    ...(against ? changedLines(against) : []),
    ...trialLines(subject),
    ...(runs > 0 ? [...playLines(subject), ...costLines(subject)] : []),
  ]);
}
