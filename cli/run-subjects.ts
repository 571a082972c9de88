import type { PlayableSubject } from '../harness/play/executor.js';
import { writeText } from '../harness/plumbing/files.js';
import { InputError } from '../harness/plumbing/input-error.js';
import type { Report, ReportedFailure, SubjectReport } from '../harness/run/report-schema.js';
import { runSubject } from '../harness/run/run-subject.js';
import type { EditLoop, Progress, RunSettings } from '../harness/run/settings.js';
import { settle } from '../harness/run/verdict.js';
import type { ParsedOptions } from './check-options.js';
import { runSettings, SILENT } from './run-settings.js';

interface RunManner {
  progress?: Progress;
  /** False where each stored case is a test of its own. */
  replaysCorpus?: boolean;
  editLoop?: EditLoop;
  /** When the command began, by `performance.now`. */
  startMs?: number;
}

/** The search ends with this share of the time left, to learn what its last commands did. */
const WINDING_UP = { share: 0.05, msMax: 10_000 };
/** What is still going on then gets this much longer, so that even a very short run gives a result. */
const GRACE_MS = 2000;
const TIMER_MS_MAX = 2 ** 31 - 1;

/** With a limit, the run is a soak, and whatever it is doing at the end is interrupted. */
function withinTime<Result>(
  settings: RunSettings,
  limitMs: number | undefined,
  run: (settings: RunSettings) => Promise<Result>,
): Promise<Result> {
  if (limitMs === undefined) return run(settings);
  const limit = new AbortController();
  const timer = setTimeout(
    () => limit.abort(),
    Math.min(Math.max(0, limitMs) + GRACE_MS, TIMER_MS_MAX),
  );
  const signal = AbortSignal.any([limit.signal, settings.signal ?? []].flat());
  const soakEndMs =
    performance.now() + limitMs - Math.min(WINDING_UP.share * limitMs, WINDING_UP.msMax);
  return run({ ...settings, signal, soakEndMs }).finally(() => clearTimeout(timer));
}

/** What `lockcheck run` and `check()` do, once the subjects are loaded. */
export async function runSubjects(
  loaded: readonly PlayableSubject[],
  options: ParsedOptions,
  {
    progress = SILENT,
    replaysCorpus = true,
    editLoop,
    startMs = performance.now(),
  }: RunManner = {},
): Promise<Report> {
  const names = loaded.map(({ subject }) => subject.name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated)
    throw new InputError(`Two subjects are named ${repeated}, and would share their cases.`);

  const allSettings = await runSettings(loaded, options, progress);
  const subjects: SubjectReport[] = [];
  const failures: ReportedFailure[] = [];
  let lcov = '';
  for (const [index, settings] of allSettings.entries()) {
    if (settings.properties.length === 0) continue;
    progress.note(`${names[index]}: searching with seed ${settings.seed}`);
    for (const kind of loaded[index].labels.unmadeKinds) {
      progress.note(
        `${names[index]}: nothing makes a ${kind}, so no command with ref('${kind}') is generated`,
      );
    }
    const limitMs =
      options.time && (startMs + options.time - performance.now()) / (loaded.length - index);
    const result = await withinTime({ ...settings, editLoop }, limitMs, (limited) =>
      runSubject(loaded[index], limited, { replaysCorpus }),
    );
    subjects.push(result.subject);
    failures.push(...result.failures);
    lcov += result.lcov;
  }
  if (options.coverage)
    await writeText(options.coverage, lcov).catch((error) =>
      progress.note(`warning: ${error.message}`),
    );
  return settle({
    seed: allSettings[0].seed,
    subjects,
    failures,
    shard: options.shard,
    soak: options.time !== undefined || undefined,
    interrupted: options.signal?.aborted || undefined,
    durationMs: Math.round(performance.now() - startMs),
  });
}
