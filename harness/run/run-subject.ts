import { existsSync } from 'node:fs';
import { isNetworkFault } from '../contract/session.js';
import { differencesOf, runsOf, tableOf } from '../contract/subject.js';
import { subjectSeenFrom } from '../corpus/case-schema.js';
import { findCases, readCases } from '../corpus/read-cases.js';
import { withoutBuilds } from '../differences/builds.js';
import { interruptible, unlessInterrupted } from '../drivers/interrupt.js';
import { coverageOf } from '../instrument/coverage.js';
import type { PlayableSubject } from '../play/executor.js';
import { counted } from '../plumbing/text.js';
import { readKnownBugs } from './read-known-bugs.js';
import { replayCorpus } from './replay-corpus.js';
import type { ReportedFailure, SubjectReport } from './report-schema.js';
import { fingerprintOf, propertyReport, searchSubject } from './search-subject.js';
import type { RunSettings } from './settings.js';
import { sumTotals } from './totals.js';

/** Replays the subject's corpus, then searches. Of the shards, the first replays. */
export async function runSubject(
  given: PlayableSubject,
  asked: RunSettings,
  { replaysCorpus }: { replaysCorpus: boolean },
): Promise<{ subject: SubjectReport; failures: ReportedFailure[]; lcov: string }> {
  const loaded = { ...given, driver: interruptible(given.driver, asked.signal) };
  const { subject, earlier } = loaded;
  // A change that a new version announces is no case to hold the game to.
  const isNewVersion = earlier !== undefined && earlier.versions[0] !== earlier.versions[1];
  const settings = isNewVersion ? { ...asked, corpus: undefined } : asked;
  const { corpus, shard, soakEndMs, editLoop, progress } = settings;
  // Before the search, during which the sources may be edited.
  const fingerprint = fingerprintOf(loaded, settings);
  const { paths, warnings } =
    corpus === undefined ? { paths: [], warnings: [] } : await findCases(corpus, loaded);
  if (corpus !== undefined && settings.isCorpusNamed && !existsSync(corpus)) {
    warnings.push(`The corpus folder ${corpus} does not exist, so no stored case was played.`);
  }
  const replays = replaysCorpus && (shard?.index ?? 1) === 1;
  const replayed = replays ? await replayCorpus(loaded, await readCases(paths), settings) : [];
  const stored = replayed.flatMap(({ failure }) => failure ?? []);
  const held = replayed.filter(({ result }) => result.status !== 'not-run').length;
  if (editLoop && stored.length === 0 && held > 0) {
    progress.note(
      `${subject.name}: ${counted(held, 'stored case')} ${held === 1 ? 'holds' : 'hold'}`,
    );
  }
  editLoop?.replayed();
  // A renewed case has a new name.
  const current = replays ? replayed.map(({ result }) => result.case) : paths;
  const search = async () =>
    searchSubject(loaded, settings, await readKnownBugs(loaded, current, settings));
  const reason =
    editLoop && stored.length > 0 ? 'the search waits until the stored cases hold' : undefined;
  const searched = reason ? undefined : await unlessInterrupted(search());
  const {
    properties = settings.properties.map((name) => propertyReport(loaded, { name, reason })),
    failures = [],
    totals = {},
    cost,
    recordings,
  } = searched ?? {};
  const branches = searched ? searched.branches : new Set<number>();
  const { lcov, ...coverage } = branches ? coverageOf(loaded.bundlePath, branches) : { lcov: '' };
  const unplayed = replayed
    .filter(({ result }) => shard && result.status === 'not-run')
    .map(({ result }) => `a shard could not play ${result.case}, which ${result.reason}.`);
  // Only a native program has no branches that are counted, and only it has other builds.
  const usual = branches ? withoutBuilds(differencesOf(subject)) : differencesOf(subject);
  const leftOut = [
    ...loaded.properties
      .map(({ name }) => name)
      .filter((name) => !settings.properties.includes(name)),
    ...usual.filter((name) => !settings.differences.includes(name)),
  ];
  const isBlind = settings.explore === 0 && subject.explore !== 0;
  const types = Object.keys(tableOf(subject, 'commands'));
  const unused = Object.fromEntries(types.map((type) => [type, { played: 0, effective: 0 }]));
  const ignored = Object.fromEntries(
    Object.keys(subject.ignore ?? {}).map((pattern) => [pattern, 0]),
  );
  warnings.push(...(earlier?.notes ?? []));
  unplayed.push(...(earlier?.doubts ?? []));
  const listed = subject.session ? settings.differences.filter(isNetworkFault) : [];
  const networkHits = Object.fromEntries(listed.map((type) => [type, 0]));
  const blank = blankSubjectReport(loaded);
  const own = { warnings, unplayed, ignored, networkHits, reach: { commands: unused } };
  const sums = sumTotals([totals, own]);

  const played = properties.filter(({ reason }) => reason === undefined).map(({ runs }) => runs);
  const budget =
    soakEndMs === undefined ? settings.runs : Math.min(...played) * (shard?.count ?? 1);
  return {
    subject: {
      ...blank,
      ...sums,
      reach: { ...blank.reach, ...sums.reach, ...coverage },
      fingerprint,
      cost,
      recordings,
      against: earlier && {
        name: earlier.name,
        versions: [...earlier.versions],
        ...earlier.linesRun(branches ?? new Set()),
        changes: isNewVersion ? failures : [],
      },
      hasFullBudget: budget >= runsOf(subject),
      isWhole: leftOut.length === 0,
      leftOut: isBlind ? [...leftOut, 'the guided search'] : leftOut,
      properties,
      cases: replayed.map(({ result }) => result),
    },
    // The search often ends at a case that the corpus has already.
    failures: [
      ...stored.filter((old) => !failures.some((found) => found.case === old.case)),
      ...(isNewVersion ? [] : failures),
    ],
    lcov,
  };
}

/** A subject's part of a report, before anything has been played. */
export function blankSubjectReport({ subject, source }: PlayableSubject): SubjectReport {
  const nothing = sumTotals([]);
  return {
    name: subject.name,
    module: subjectSeenFrom(process.cwd(), source),
    fingerprint: '',
    hasFullBudget: false,
    isWhole: false,
    declaredProbes: [...(subject.probes ?? [])],
    properties: [],
    cases: [],
    ...nothing,
    leftOut: [],
    reach: {
      ...nothing.reach,
      hasCommands:
        subject.legalCommands !== undefined || Object.keys(tableOf(subject, 'commands')).length > 0,
      hasEnd: subject.isOver !== undefined,
      lines: 0,
      linesRun: 0,
      neverRan: [],
      unreachedSites: [],
    },
  };
}
