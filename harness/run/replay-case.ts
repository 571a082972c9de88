import type { Trial } from '../contract/trial.js';
import { judgeCase } from '../corpus/judge-case.js';
import type { StoredCase } from '../corpus/read-cases.js';
import { subjectSeenFrom } from '../corpus/subject-reference.js';
import { type Confirmed, confirm } from '../diagnose/confirm.js';
import { explain } from '../diagnose/explain.js';
import type { Finding } from '../diagnose/finding.js';
import type { Table } from '../play/table.js';
import { failureOf } from './failure-of.js';
import type { CaseResult, Failure, Totals } from './report-schema.js';
import { totalsOf } from './totals.js';

export interface Replayed {
  result: CaseResult;
  failure: Failure | undefined;
  totals: Totals;
}

export interface ReplayOptions {
  /** Hold the case to its `expect`. Otherwise any failure counts. */
  expected: boolean;
  showOutput?: boolean;
}

/** It is no misfit, since a subject may well cope without one. */
const NO_SETUP = 'The subject has a setup, and the case has none: if it is older, add one to it.';

/** For a case that should fail and passes, all that is known is what it once showed. */
function recordedFinding({ data }: StoredCase): Finding {
  const recorded = data.failure ?? { kind: 'desync', tick: data.ticks, path: null, system: 'step' };
  return {
    property: data.property,
    ...recorded,
    pattern: null,
    values: [],
    otherPaths: [],
    callSites: [],
    events: [],
  };
}

async function storedFailure(
  table: Table,
  stored: StoredCase,
  trial: Trial,
  confirmed: Confirmed | undefined,
) {
  const shown = confirmed
    ? { trial: confirmed.trial, finding: await explain(table, confirmed, 'full') }
    : { trial, finding: recordedFinding(stored) };
  const failure = failureOf(table.loaded, shown);
  const subject = subjectSeenFrom(process.cwd(), table.loaded.source);
  return { ...failure, case: stored.path, caseData: { ...stored.data, subject } };
}

export async function replayCase(
  table: Table,
  stored: StoredCase,
  trial: Trial,
  options: ReplayOptions,
): Promise<Replayed> {
  const { path, data } = stored;
  const announce = data.failure?.kind === 'hang';
  if (options.showOutput) await table.play(trial, { isolation: 'process', showOutput: true });
  const { confirmed, unmet } = options.expected
    ? await judgeCase(table, data, trial)
    : { confirmed: await confirm(table, trial, { announce }), unmet: undefined };
  const totals = totalsOf(trial.scenario, table.latestTally);
  if (options.expected ? unmet === undefined : confirmed === undefined) {
    return {
      result: { case: path, status: confirmed ? 'failed-as-expected' : 'passed' },
      failure: undefined,
      totals,
    };
  }
  const found = await storedFailure(table, stored, trial, confirmed);
  const lacksSetup = table.loaded.subject.setup !== undefined && data.setup === undefined;
  const reason = lacksSetup && found.kind === 'crash' ? `${unmet ?? ''} ${NO_SETUP}`.trim() : unmet;
  const failure = { ...found, unmet: reason };
  return { result: { case: path, status: 'failed', reason }, failure, totals };
}
