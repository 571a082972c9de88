import type { PlayableSubject } from '../harness/play/executor.js';
import { expandGlobs } from '../harness/plumbing/expand-globs.js';
import { InputError } from '../harness/plumbing/input-error.js';
import { counted } from '../harness/plumbing/text.js';
import type { EditLoop } from '../harness/run/settings.js';
import { parseOptions } from './check-options.js';
import { type OutputOptions, publish } from './publish.js';
import { runSubjects } from './run-subjects.js';
import { inTerminal } from './terminal.js';
import type { Load } from './workbench.js';

/** One run of the command line, from loading to the exit status. */
export async function runAndPublish(
  load: Load,
  references: string[],
  flags: OutputOptions,
  editLoop?: EditLoop & { loaded(): void },
): Promise<void> {
  const startMs = performance.now();
  const options = parseOptions(flags);
  const subjects: PlayableSubject[] = [];
  for (const reference of expandGlobs(references))
    subjects.push(await load(reference, options.against));
  editLoop?.loaded();
  const report = await inTerminal(({ progress, signal }) =>
    runSubjects(subjects, { ...options, signal }, { progress, editLoop, startMs }),
  );
  await publish(report, flags);
  const recordings = report.subjects.flatMap((subject) => subject.recordings ?? []);
  const refused = recordings.filter(({ status }) => status === 'not-run').length;
  if (refused > 0 && report.verdict !== 'fail')
    throw new InputError(`${counted(refused, 'recording')} could not be played.`);
}
