import { differencesOf, runsOf } from '../contract/subject.js';
import { subjectSeenFrom } from '../corpus/case-schema.js';
import type { PlayableSubject } from '../play/executor.js';
import { replayCorpus } from './replay-corpus.js';
import type { ReportedFailure, SubjectReport } from './report-schema.js';
import { fingerprintOf, searchSubject } from './search-subject.js';
import type { RunSettings } from './settings.js';
import { sumTotals } from './totals.js';

/** Replays the subject's corpus, then searches. Of the shards, the first replays. */
export async function runSubject(
  loaded: PlayableSubject,
  settings: RunSettings,
  { replaysCorpus }: { replaysCorpus: boolean },
): Promise<{ subject: SubjectReport; failures: ReportedFailure[] }> {
  const { subject } = loaded;
  const { corpus, shard, soakMs } = settings;
  // Before the search, during which the sources may be edited.
  const fingerprint = fingerprintOf(loaded, settings);
  const replays = replaysCorpus && corpus !== undefined && (shard?.index ?? 1) === 1;
  const replayed = replays ? await replayCorpus(loaded, corpus, settings) : [];
  const { properties, failures, totals } = await searchSubject(loaded, settings);

  const played = properties.filter(({ reason }) => reason === undefined).map(({ runs }) => runs);
  const budget = soakMs === undefined ? settings.runs : Math.min(...played) * (shard?.count ?? 1);
  const stored = replayed.flatMap(({ failure }) => failure ?? []);
  return {
    subject: {
      ...blankSubjectReport(loaded),
      ...totals,
      fingerprint,
      hasFullBudget: budget >= runsOf(subject),
      isWhole:
        settings.properties.length === loaded.properties.length &&
        differencesOf(subject).every((difference) => settings.differences.includes(difference)),
      properties,
      cases: replayed.map(({ result }) => result),
    },
    // The search often ends at a case that the corpus has already.
    failures: [
      ...stored.filter((old) => !failures.some((found) => found.case === old.case)),
      ...failures,
    ],
  };
}

/** A subject's part of a report, before anything has been played. */
export function blankSubjectReport({ subject, source }: PlayableSubject): SubjectReport {
  return {
    name: subject.name,
    module: subjectSeenFrom(process.cwd(), source),
    fingerprint: '',
    hasFullBudget: false,
    isWhole: false,
    declaredProbes: [...(subject.probes ?? [])],
    properties: [],
    cases: [],
    ...sumTotals([]),
  };
}
