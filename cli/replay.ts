import { availableParallelism } from 'node:os';
import type { Command } from 'commander';
import { readCases, type StoredCase } from '../harness/corpus/read-cases.js';
import { inWorkers } from '../harness/play/executor.js';
import { expandGlobs } from '../harness/plumbing/expand-globs.js';
import { InputError } from '../harness/plumbing/input-error.js';
import type { Replayed, ReplayOptions } from '../harness/run/replay-case.js';
import { replayCase } from '../harness/run/replay-case.js';
import type { Report, ReportedFailure, SubjectReport } from '../harness/run/report-schema.js';
import { blankSubjectReport } from '../harness/run/run-subject.js';
import { sumTotals } from '../harness/run/totals.js';
import { settle } from '../harness/run/verdict.js';
import { parseOptions } from './check-options.js';
import { openCases } from './open-cases.js';
import { type OutputOptions, publish } from './publish.js';
import { type Load, withWorkbench } from './workbench.js';

type Flags = OutputOptions & Partial<ReplayOptions>;

async function replay(cases: StoredCase[], load: Load, flags: Flags): Promise<Report> {
  const startMs = performance.now();
  const { engine, timeout: timeoutMs } = parseOptions(flags);
  const { expected = false, showOutput } = flags;
  const lanes = { workers: showOutput ? 1 : availableParallelism(), timeoutMs };
  const subjects: SubjectReport[] = [];
  const failures: ReportedFailure[] = [];
  for (const { loaded, trials } of await openCases(cases, load, engine)) {
    const replayed: Replayed[] = [];
    await inWorkers(
      loaded,
      lanes,
      [...trials].entries(),
      async ([index, [stored, trial]], executor) => {
        replayed[index] = await replayCase(executor, stored, trial, { expected, showOutput });
      },
    );
    const blank = blankSubjectReport(loaded);
    subjects.push({
      ...blank,
      ...sumTotals(replayed.map(({ totals }) => totals)),
      reach: blank.reach,
      cases: replayed.map(({ result }) => result),
    });
    failures.push(...replayed.flatMap(({ failure }) => failure ?? []));
  }
  return settle({
    seed: null,
    subjects,
    failures,
    durationMs: Math.round(performance.now() - startMs),
  });
}

export function addReplayCommand(program: Command): void {
  program
    .command('replay')
    .description('play stored cases: exit 1 while one fails, and 0 once its bug is fixed')
    .argument('<path...>', 'case files, or folders of them')
    .option('--expected', 'hold each case to its "expect" instead')
    .option('--engine <program>', 'run the second peer on chromium, firefox, bun or another Node')
    .option('--timeout <duration>', 'the limit for one call into the simulation', '5s')
    .option('--show-output', 'show what the simulation prints')
    .option('--json <file>', 'write the report as JSON')
    .option('--junit <file>', 'write the report as JUnit XML')
    .option('--html <file>', 'write the report as one HTML page')
    .action(async (paths: string[], flags: Flags) => {
      const cases = await readCases(expandGlobs(paths));
      if (cases.length === 0) throw new InputError(`There is no case in ${paths.join(', ')}.`);
      await withWorkbench(async (load) => publish(await replay(cases, load, flags), flags));
    });
}
