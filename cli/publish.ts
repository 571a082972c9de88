import { writeText } from '../harness/files/write-text.js';
import { describeReport } from '../harness/report/describe-report.js';
import type { Report } from '../harness/report/report-schema.js';

export const EXIT_STATUS = { pass: 0, fail: 1, inconclusive: 3 };

export interface OutputOptions {
  json?: string;
}

export function writeJson(path: string, value: unknown): Promise<void> {
  return writeText(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** Prints a report, writes the files that were asked for, and sets the exit status. */
export async function publish(report: Report, outputs: OutputOptions): Promise<void> {
  console.log(describeReport(report));
  if (outputs.json) await writeJson(outputs.json, report);
  process.exitCode = EXIT_STATUS[report.verdict];
}
