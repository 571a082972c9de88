import { runsOf } from '../contract/subject.js';
import { saveCase, subjectFolder } from '../corpus/save-case.js';
import { interruptible, unlessInterrupted } from '../drivers/interrupt.js';
import type { PlayableSubject } from '../play/executor.js';
import { inWorkers } from '../play/executor.js';
import type { Report, ReportedFailure } from './report-schema.js';
import { searchSubject } from './search-subject.js';
import type { RunSettings } from './settings.js';

interface Detection
  extends Pick<
    ReportedFailure,
    'property' | 'kind' | 'path' | 'system' | 'differences' | 'commands'
  > {
  seed: number;
  /** Scenarios per property, up to the first that failed. */
  scenarios: number;
  /** Trials that shrinking played. */
  shrinkPlays: number;
}

export interface DetectionTable {
  format: 1;
  /** `pass` if every seed found every defect. */
  verdict: Report['verdict'];
  subject: string;
  seeds: number;
  runs: number;
  defaultRuns: number;
  defects: { name: string; description: string; found: Detection[] }[];
}

function detectionOf(seed: number, failure: ReportedFailure): Detection {
  const { property, kind, path, system, differences, commands, search } = failure;
  const scenarios = (search?.scenario ?? 0) + 1;
  return {
    seed,
    scenarios,
    commands,
    property,
    kind,
    path,
    system,
    differences,
    shrinkPlays: search?.shrinkPlays ?? 0,
  };
}

/** Searches for each defect on each seed, as `run` would, up to its first failure. */
export async function detectDefects(
  given: PlayableSubject,
  names: readonly string[],
  seeds: number,
  settings: RunSettings,
): Promise<DetectionTable> {
  const loaded = { ...given, driver: interruptible(given.driver, settings.signal) };
  const { subject } = loaded;
  const { progress, signal, corpus } = settings;
  const jobs = names.flatMap((defect) =>
    Array.from({ length: seeds }, (_, index) => ({ defect, seed: index + 1 })),
  );
  const failures = new Map<(typeof jobs)[number], ReportedFailure>();
  await inWorkers(loaded, settings, jobs, async (job) => {
    if (signal?.aborted) return;
    const status = () =>
      progress.status(`${subject.name}: ${job.defect}, seed ${job.seed} of ${seeds}`);
    const alone = {
      workers: 1,
      stopAtFirst: true,
      corpus: undefined,
      progress: { status, note: status, found: status },
    };
    const search = searchSubject(loaded, { ...settings, ...job, ...alone });
    const [failure] = (await unlessInterrupted(search))?.failures ?? [];
    // A failure that is there without the defect is another bug, and no detection.
    if (failure?.caseData.defect === job.defect && !failure.unexplained) failures.set(job, failure);
  });

  const defects: DetectionTable['defects'] = [];
  for (const name of names) {
    const own = jobs.filter((job) => job.defect === name && failures.has(job));
    const found = own.map((job) => ({
      seed: job.seed,
      failure: failures.get(job) as ReportedFailure,
    }));
    const size = ({ failure }: (typeof found)[number]) => [
      failure.commands,
      JSON.stringify(failure.caseData).length,
    ];
    const [smallest] = found.toSorted((a, b) => size(a)[0] - size(b)[0] || size(a)[1] - size(b)[1]);
    if (smallest && corpus !== undefined)
      await saveCase(subjectFolder(corpus, subject.name), smallest.failure.caseData);
    const description = subject.defects?.[name] ?? '';
    defects.push({
      name,
      description,
      found: found.map(({ seed, failure }) => detectionOf(seed, failure)),
    });
  }
  const verdict = signal?.aborted
    ? 'inconclusive'
    : failures.size === jobs.length
      ? 'pass'
      : 'fail';
  return {
    format: 1,
    verdict,
    subject: subject.name,
    seeds,
    runs: settings.runs,
    defaultRuns: runsOf(subject),
    defects,
  };
}
