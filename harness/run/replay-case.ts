import { isBuildDifference } from '../contract/differences.js';
import type { Trial } from '../contract/scenario.js';
import { commandCount } from '../contract/scenario.js';
import type { CaseData } from '../corpus/case-schema.js';
import { subjectSeenFrom } from '../corpus/case-schema.js';
import { illegalReason, misfitError } from '../corpus/open-case.js';
import type { StoredCase } from '../corpus/read-cases.js';
import { confirm } from '../diagnose/confirm.js';
import { diagnoseAsItStands } from '../diagnose/diagnose.js';
import { unlessInterrupted } from '../drivers/interrupt.js';
import type { Isolation } from '../drivers/peer-pool.js';
import type { Executor } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
import { failureOf } from '../play/failure.js';
import { withLegalMoves } from '../play/referee.js';
import { reported } from './keep-failure.js';
import type { CaseResult, ReportedFailure } from './report-schema.js';
import { type Addend, totalsOf } from './totals.js';

export interface Replayed {
  result: CaseResult;
  failure: ReportedFailure | undefined;
  totals: Addend;
}

export interface ReplayOptions {
  /** Hold the case to its `expect`. Otherwise any failure counts. */
  expected: boolean;
  showOutput?: boolean;
  /** Called before a failure is explained, which takes longer than to see it. */
  onFailure?: () => void;
}

interface Judgement {
  /** How the case fails, if it does. */
  confirmed: Failure | undefined;
  /** Why it does not meet its expectation, if it does not. */
  unmet?: string;
}

export const RENEW =
  'If the simulation was changed on purpose, `lockcheck run --update` looks for the failure again.';
/** It is no misfit, since a subject may well cope without one. */
const NO_SETUP = 'The subject has a setup, and the case has none: if it is older, add one to it.';

async function judgeIn(
  isolation: Isolation,
  executor: Executor,
  data: CaseData,
  trial: Trial,
): Promise<Judgement> {
  const recorded = data.failure?.kind;
  const options = { isolation, announce: recorded === 'hang' };
  const confirmed = await confirm(executor, trial, options);
  if (data.expect === 'pass') return { confirmed, unmet: confirmed && 'It is expected to pass.' };
  // One play of a failure that comes and goes shows nothing either way.
  if (recorded === 'flaky') return { confirmed };
  if (!confirmed) return { confirmed, unmet: `It is expected to fail, and it passes. ${RENEW}` };

  if (confirmed.property !== trial.property || confirmed.kind !== (recorded ?? confirmed.kind)) {
    const expected = `${trial.property}${recorded ? ` with a ${recorded}` : ''}`;
    const unmet = `It is expected to fail ${expected}, and it fails in another way. ${RENEW}`;
    return { confirmed, unmet };
  }
  const without =
    trial.defect && (await confirm(executor, { ...trial, defect: undefined }, options));
  if (!without) return { confirmed };
  const unmet = `It is expected to pass without the defect ${trial.defect}, and it fails.`;
  return { confirmed: without, unmet };
}

/** Holds a case to its `expect`. New module instances decide for it, and only new processes against. */
async function judge(executor: Executor, data: CaseData, trial: Trial): Promise<Judgement> {
  // What earlier matches leave may lie on a global, which an earlier case could have set on both peers.
  if (trial.scenario.history.length > 0) return judgeIn('process', executor, data, trial);
  // An expected failure takes up to four plays, which can share one instance.
  const sharesInstance = data.expect === 'fail';
  // With a planted defect it needs no new one: its play without the defect shows that a used one is sound.
  if (sharesInstance && trial.defect === undefined)
    await executor.use(trial, { isolation: 'instance' }, async () => undefined);
  const quick = await judgeIn(sharesInstance ? 'warm' : 'instance', executor, data, trial);
  return quick.unmet === undefined ? quick : judgeIn('process', executor, data, trial);
}

export async function replayCase(
  executor: Executor,
  stored: StoredCase,
  trial: Trial,
  options: ReplayOptions,
): Promise<Replayed> {
  const { loaded } = executor;
  const { path, data } = stored;
  const [illegal] = (await withLegalMoves(executor, trial)).illegal;
  if (illegal) throw misfitError(stored, illegalReason(illegal));
  if (options.showOutput) await executor.play(trial, { isolation: 'process', showOutput: true });
  const { confirmed, unmet }: Judgement = options.expected
    ? await judge(executor, data, trial)
    : { confirmed: await confirm(executor, trial, { announce: data.failure?.kind === 'hang' }) };
  const totals = totalsOf(trial.scenario, executor.latest);
  // The usual build has stood in for it, which shows nothing of the case.
  const lacking = trial.scenario.differences.filter(
    (name) => isBuildDifference(name) && executor.latest.unreached.has(name),
  );
  if (lacking.length > 0 && !confirmed) {
    const result = {
      case: path,
      status: 'not-run',
      reason: `needs ${lacking.join(', ')}`,
    } as const;
    return { result, failure: undefined, totals: { warnings: totals.warnings } };
  }
  const needed = data.requires?.engine;
  if (needed && trial.engine && needed !== trial.engine.name) {
    totals.warnings = [
      ...(totals.warnings ?? []),
      `${path} needs the engine ${needed}, and was played on ${trial.engine.name}.`,
    ];
  }
  if (options.expected ? unmet === undefined : confirmed === undefined) {
    const status = confirmed ? 'failed-as-expected' : 'passed';
    return { result: { case: path, status }, failure: undefined, totals };
  }
  options.onFailure?.();
  // Of a case that should fail and passes, all that is known is what it once showed.
  const found = confirmed
    ? ((await unlessInterrupted(diagnoseAsItStands(executor, confirmed))) ?? confirmed)
    : failureOf(trial, { kind: 'desync', tick: data.ticks, ...data.failure, pattern: null });
  const lacksSetup = loaded.subject.setup !== undefined && data.setup === undefined;
  const reason = lacksSetup && found.kind === 'crash' ? `${unmet ?? ''} ${NO_SETUP}`.trim() : unmet;
  const failure = {
    ...reported(loaded, found),
    commands: commandCount(trial.scenario),
    case: path,
    caseData: { ...data, subject: subjectSeenFrom(process.cwd(), loaded.source) },
    unmet: reason,
  };
  return { result: { case: path, status: 'failed', reason }, failure, totals };
}
