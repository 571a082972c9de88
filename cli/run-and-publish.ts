import type { PlayableSubject } from '../harness/play/executor.js';
import { expandGlobs } from '../harness/plumbing/expand-globs.js';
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
}
