import { InputError } from '../harness/input-error.js';
import type { Failure, Report, SubjectReport } from '../harness/report/report-schema.js';
import { settle } from '../harness/report/settle.js';
import { runSubject } from '../harness/search/run-subject.js';
import type { Progress } from '../harness/search/settings.js';
import type { LoadedSubject } from '../harness/subject/loaded-subject.js';
import type { ParsedOptions } from './check-options.js';
import { runSettings, SILENT } from './run-settings.js';

interface RunManner {
  progress?: Progress;
  /** False where each stored case is a test of its own. */
  replaysCorpus?: boolean;
}

/** What `lockcheck run` and `check()` do, once the subjects are loaded. */
export async function runSubjects(
  loaded: readonly LoadedSubject[],
  options: ParsedOptions,
  { progress = SILENT, replaysCorpus = true }: RunManner = {},
): Promise<Report> {
  const startMs = performance.now();
  const names = loaded.map(({ subject }) => subject.name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated)
    throw new InputError(`Two subjects are named ${repeated}, and would share their cases.`);

  const allSettings = await runSettings(loaded, options, progress);
  const subjects: SubjectReport[] = [];
  const failures: Failure[] = [];
  for (const [index, settings] of allSettings.entries()) {
    if (settings.properties.length === 0) continue;
    progress.note(`${names[index]}: searching with seed ${settings.seed}`);
    for (const kind of loaded[index].labels.unmadeKinds) {
      progress.note(
        `${names[index]}: nothing makes a ${kind}, so no command with ref('${kind}') is generated`,
      );
    }
    const result = await runSubject(loaded[index], settings, { replaysCorpus });
    subjects.push(result.subject);
    failures.push(...result.failures);
  }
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
