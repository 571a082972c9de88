import { appendFile } from 'node:fs/promises';
import { writeText } from '../harness/plumbing/files.js';
import { InputError } from '../harness/plumbing/input-error.js';
import { describeReport } from '../harness/report/describe-report.js';
import { annotations, stepSummary } from '../harness/report/github.js';
import type { Report } from '../harness/run/report-schema.js';
import { EXIT_STATUS } from './exit-status.js';
import { writeJson } from './write-json.js';

export interface OutputOptions {
  json?: string;
  junit?: string;
  html?: string;
}

async function tellGitHub(report: Report): Promise<void> {
  const { GITHUB_WORKSPACE: workspace = '.', GITHUB_STEP_SUMMARY: summary } = process.env;
  for (const line of annotations(report, workspace)) console.log(line);
  if (!summary) return;
  // Nobody asked for it by name, and a container may not see the file: the verdict must stand.
  await appendFile(summary, stepSummary(report)).catch((error) =>
    console.error(`warning: the step summary cannot be written (${error.code}).`),
  );
}

// The libraries of these two formats are slow to import, so a run that writes neither does without.
async function writeJunit(path: string, report: Report): Promise<void> {
  const { junitXml } = await import('../harness/report/junit.js');
  await writeText(path, junitXml(report));
}

async function writeHtml(path: string, report: Report, flags: object): Promise<void> {
  const { htmlReport } = await import('../harness/report/html/html-report.js');
  const { captureFailures } = await import('./capture-failures.js');
  await writeText(path, await htmlReport(report, await captureFailures(report, flags)));
}

/**
 * Prints a report, writes the files that were asked for, and sets the exit status.
 *
 * @param flags All of the command's: the HTML report plays cases under its --engine and --timeout.
 */
export async function publish(report: Report, flags: OutputOptions): Promise<void> {
  const { json, junit, html } = flags;
  console.log(describeReport(report));
  if (process.env.GITHUB_ACTIONS === 'true') await tellGitHub(report);
  // One file that cannot be written must not cost a long run its others.
  const results = await Promise.allSettled([
    json && writeJson(json, report),
    junit && writeJunit(junit, report),
    html && writeHtml(html, report, flags),
  ]);
  const errors = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
  if (errors.length > 0) {
    const unexpected = errors.find((error) => !(error instanceof InputError));
    throw unexpected ?? new InputError(errors.map(({ message }) => message).join('\n'));
  }
  process.exitCode = EXIT_STATUS[report.verdict];
}
