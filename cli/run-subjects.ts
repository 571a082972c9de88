import type { PlayableSubject } from '../harness/play/executor.js';
import { writeText } from '../harness/plumbing/files.js';
import { InputError } from '../harness/plumbing/input-error.js';
import type { Report, ReportedFailure, SubjectReport } from '../harness/run/report-schema.js';
import { runSubject } from '../harness/run/run-subject.js';
import type { EditLoop, Progress } from '../harness/run/settings.js';
import { settle } from '../harness/run/verdict.js';
import type { ParsedOptions } from './check-options.js';
import { runSettings, SILENT } from './run-settings.js';

interface RunManner {
  progress?: Progress;
  /** False where each stored case is a test of its own. */
  replaysCorpus?: boolean;
  editLoop?: EditLoop;
}

/** What `lockcheck run` and `check()` do, once the subjects are loaded. */
export async function runSubjects(
  loaded: readonly PlayableSubject[],
  options: ParsedOptions,
  { progress = SILENT, replaysCorpus = true, editLoop }: RunManner = {},
): Promise<Report> {
  const startMs = performance.now();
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
    const result = await runSubject(loaded[index], { ...settings, editLoop }, { replaysCorpus });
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
