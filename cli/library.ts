import type { Report } from '../harness/run/report-schema.js';
import { type CheckOptions, parseCheckOptions } from './check-options.js';
import { pathOrName } from './path-or-name.js';
import { runSubjects } from './run-subjects.js';
import { withWorkbench } from './workbench.js';

export * from '../harness/contract/index.js';
export type { Report, ReportedFailure as Failure } from '../harness/run/report-schema.js';
export type { CheckOptions };

/**
 * Does what `lockcheck run` does, and resolves to its report. It rejects only on bad input.
 *
 * @param subject `battle`, `terrain`, or the path or file URL of a subject module.
 */
export async function check(subject: string | URL, options: CheckOptions = {}): Promise<Report> {
  const parsed = parseCheckOptions(options);
  return withWorkbench(async (load) =>
    runSubjects([await load(pathOrName(subject), parsed.against)], parsed),
  );
}
