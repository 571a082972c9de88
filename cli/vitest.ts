import { createRequire } from 'node:module';
import { relative, sep } from 'node:path';
import { beforeAll, describe, type TestContext, test } from 'vitest';
import { meetRequirements, misfit, misfitError } from '../harness/corpus/open-case.js';
import { findCases, readCase } from '../harness/corpus/read-cases.js';
import { subjectFolder } from '../harness/corpus/save-case.js';
import { Executor } from '../harness/play/executor.js';
import { shownPath } from '../harness/plumbing/files.js';
import { InputError } from '../harness/plumbing/input-error.js';
import { plainText } from '../harness/plumbing/text.js';
import { describeFailure } from '../harness/report/describe-failure.js';
import { narrowedNote, warningsOf } from '../harness/report/reach.js';
import { replayCase } from '../harness/run/replay-case.js';
import type { Report } from '../harness/run/report-schema.js';
import type { RunSettings } from '../harness/run/settings.js';
import { type CheckOptions, type ParsedOptions, parseCheckOptions } from './check-options.js';
import { pathOrName } from './path-or-name.js';
import { runSettings, SILENT } from './run-settings.js';
import { runSubjects } from './run-subjects.js';
import { BUILT_IN_SUBJECTS, openWorkbench, withWorkbench } from './workbench.js';

/** The options of `check`, but for those that only a whole run has. */
export interface DescribeOptions extends Omit<CheckOptions, 'update' | 'shard' | 'signal'> {
  /** Default: 1, so that the tests give the same verdict each time. */
  seed?: number;
}

/** The harness limits each call into the simulation, so a test needs no limit of its own. */
const NO_LIMIT = 0;
const MANNER = { timeout: NO_LIMIT, retry: 0, concurrent: false };

/** Version 3.2 gave a test its `signal` and `annotate`. */
function checkVitest(): void {
  const { version } = createRequire(import.meta.url)('vitest/package.json');
  if (version.localeCompare('3.2', 'en', { numeric: true }) >= 0) return;
  throw new InputError(
    `describeSubject needs vitest 3.2 or later, and this is ${version}. Upgrade it, or call \`check\` from a test.`,
  );
}

function judgeProperty(report: Report, name: string, context: TestContext): void {
  const { properties } = report.subjects[0];
  const { status, reason } = properties.find((one) => one.name === name) as (typeof properties)[0];
  // A plain divergence belongs to hash-equality, whose test may have been left out.
  const isUnclaimed = (property: string) => !properties.some((one) => one.name === property);
  const failures = report.failures.filter(
    ({ property, search }) =>
      property === name || (isUnclaimed(property) && search?.property === name),
  );
  if (failures.length > 0) throw new Error(failures.map(describeFailure).join('\n\n'));

  const isAllSkipped = properties.every((one) => one.status === 'skipped');
  if (report.verdict === 'inconclusive' && (status !== 'skipped' || isAllSkipped)) {
    const why = [...report.inconclusive, ...(reason ? [`${name}: ${reason}.`] : [])];
    throw new Error(
      plainText(`The run with seed ${report.seed} is inconclusive. ${why.join(' ')}`),
    );
  }
  if (status !== 'passed') context.skip(plainText(reason ?? status));
}

async function judgeStoredCase(
  executor: Executor,
  { engine }: RunSettings,
  path: string,
  context: TestContext,
): Promise<void> {
  const stored = await readCase(path);
  const reason = misfit(executor.loaded, stored.trial);
  if (reason) throw misfitError(stored, reason);
  const wanted = engine?.name === stored.data.requires?.engine ? engine : undefined;
  const trial = await meetRequirements(stored, executor.loaded.driver, wanted);
  if ('missing' in trial) context.skip(plainText(`needs ${trial.missing.join(', ')} on the PATH`));
  const { failure } = await replayCase(executor, stored, trial, { expected: true });
  if (failure) throw new Error(describeFailure(failure));
}

async function addTests(reference: string, options: ParsedOptions): Promise<void> {
  // Vitest may list the tests and run none, so nothing stays open from here to the first test.
  const [name, settings, casePaths] = await withWorkbench(async (load) => {
    const loaded = await load(reference, options.against);
    const [own] = await runSettings([loaded], options, SILENT);
    const cases = own.corpus ? (await findCases(own.corpus, loaded)).paths : [];
    return [loaded.subject.name, own, cases] as const;
  });
  const folder = settings.corpus && subjectFolder(settings.corpus, name);

  let executor: Executor;
  beforeAll(async () => {
    const { load, close } = await openWorkbench();
    executor = new Executor(await load(reference, options.against), settings.timeoutMs);
    return () => {
      executor.close();
      close();
    };
  }, NO_LIMIT);

  // The properties share one run, as on the command line: probes count over all of them.
  let run: Promise<Report> | undefined;
  const search = ({ task, signal }: TestContext) => {
    const chosen = task.suite?.tasks.filter(({ mode }) => mode !== 'skip').map((one) => one.name);
    const property = settings.properties.filter((one) => chosen?.includes(plainText(one)));
    return runSubjects(
      [executor.loaded],
      { ...options, property, signal },
      { replaysCorpus: false },
    );
  };
  for (const property of settings.properties) {
    test(plainText(property), MANNER, async (context) => {
      const isFirst = run === undefined;
      run ??= search(context);
      const report = await run;
      // The properties share their run, so its notes go with the first that is tested.
      const notes = isFirst
        ? [narrowedNote(report) ?? [], warningsOf(report, report.subjects[0])].flat()
        : [];
      for (const note of notes) await context.annotate(plainText(note), 'warning');
      judgeProperty(report, property, context);
    });
  }
  for (const path of casePaths) {
    const title = `case ${relative(folder as string, path).replaceAll(sep, '/')}`;
    test(plainText(title), MANNER, (context) => judgeStoredCase(executor, settings, path, context));
  }
}

/**
 * Adds a suite with one test for each property of the subject and one for each of its stored cases.
 *
 * @param subject `battle`, `terrain`, or the path or file URL of a subject module.
 */
export function describeSubject(subject: string | URL, options: DescribeOptions = {}): void {
  const reference = pathOrName(subject);
  const title = BUILT_IN_SUBJECTS.has(reference) ? reference : shownPath(reference);
  describe(plainText(title), async () => {
    try {
      checkVitest();
      const parsed = parseCheckOptions({ ...options, seed: options.seed ?? 1 });
      if (parsed.update || parsed.shard) {
        throw new InputError('describeSubject has no update or shard: use `lockcheck run`.');
      }
      await addTests(reference, parsed);
    } catch (error) {
      // Thrown from here, it would take the file's other tests with it.
      test('loads', MANNER, () => Promise.reject(error));
    }
  });
}
