import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Command } from 'commander';
import { sourceOf } from '../harness/corpus/case-schema.js';
import { saveCaseOrWarn, subjectFolder } from '../harness/corpus/save-case.js';
import { expandGlobs } from '../harness/plumbing/expand-globs.js';
import { readJson } from '../harness/plumbing/read-json.js';
import { plainText } from '../harness/plumbing/text.js';
import { mergeReports } from '../harness/run/merge-reports.js';
import { REPORT_FORMAT, type ReportedFailure, reportSchema } from '../harness/run/report-schema.js';
import { parseOptions } from './check-options.js';
import { type OutputOptions, publish } from './publish.js';

const REPORT_FILE = { noun: 'report', version: REPORT_FORMAT, schema: reportSchema };

const warn = (text: string) => console.error(plainText(text));

async function saveShardCase(corpus: string, { subject, caseData }: ReportedFailure) {
  const saved = await saveCaseOrWarn(subjectFolder(corpus, subject), caseData, warn);
  const source = sourceOf(process.cwd(), caseData.subject);
  if (saved && isAbsolute(source) && !existsSync(source)) {
    warn(
      `warning: ${saved.path} will not replay, since its subject ${caseData.subject} is not here. Merge in the folder that the shards ran in.`,
    );
  }
  return saved?.path ?? null;
}

export function addMergeCommand(program: Command): void {
  program
    .command('merge')
    .description("join the reports of a run's shards, and save their cases")
    .argument('<report...>', 'what each shard wrote with --json')
    .option('--corpus <folder>', 'where cases are written', 'corpus')
    .option('--no-corpus', 'write no cases')
    .option('--json <file>', 'write the report as JSON')
    .option('--junit <file>', 'write the report as JUnit XML')
    .option('--html <file>', 'write the report as one HTML page')
    .action(async (paths: string[], flags: OutputOptions) => {
      const { corpus } = parseOptions(flags);
      const files = [];
      for (const path of expandGlobs(paths))
        files.push({ path, report: await readJson(path, REPORT_FILE) });
      const report = mergeReports(files);
      for (const failure of report.failures.filter(({ search }) => search)) {
        failure.case = corpus ? await saveShardCase(corpus, failure) : null;
      }
      await publish(report, flags);
    });
}
