import type { Violation } from '../contract/property.js';
import type { Trial } from '../contract/trial.js';
import { type Confirmed, confirm } from '../diagnose/confirm.js';
import { kindOf } from '../diagnose/symptom.js';
import type { Isolation } from '../drivers/seat.js';
import type { Table } from '../play/table.js';
import type { CaseData } from './case-schema.js';

export interface Judgement {
  /** How the case fails, if it does. */
  confirmed: Confirmed | undefined;
  /** Why it does not meet its expectation, if it does not. */
  unmet: string | undefined;
}

export const RENEW =
  'If the simulation was changed on purpose, `lockcheck run --update` looks for the failure again.';

async function judgeIn(
  isolation: Isolation,
  table: Table,
  data: CaseData,
  trial: Trial,
): Promise<Judgement> {
  const recorded = data.failure?.kind;
  const options = { isolation, announce: recorded === 'hang' };
  const confirmed = await confirm(table, trial, options);
  if (data.expect === 'pass') return { confirmed, unmet: confirmed && 'It is expected to pass.' };
  if (!confirmed) return { confirmed, unmet: `It is expected to fail, and it passes. ${RENEW}` };

  const kind = kindOf(confirmed.outcome.failure as Violation);
  if (confirmed.trial.property !== trial.property || kind !== (recorded ?? kind)) {
    const expected = `${trial.property}${recorded ? ` with a ${recorded}` : ''}`;
    return {
      confirmed,
      unmet: `It is expected to fail ${expected}, and it fails in another way. ${RENEW}`,
    };
  }
  const without = trial.defect && (await confirm(table, { ...trial, defect: undefined }, options));
  if (!without) return { confirmed, unmet: undefined };
  return {
    confirmed: without,
    unmet: `It is expected to pass without the defect ${trial.defect}, and it fails.`,
  };
}

/** Holds a case to its `expect`. New module instances decide for it, and only new processes against. */
export async function judgeCase(table: Table, data: CaseData, trial: Trial): Promise<Judgement> {
  // An expected failure takes up to four plays, which can share one instance.
  const sharesInstance = data.expect === 'fail' && trial.scenario.history.length === 0;
  if (sharesInstance) await table.use(trial, { isolation: 'instance' }, async () => undefined);
  const quick = await judgeIn(sharesInstance ? 'warm' : 'instance', table, data, trial);
  return quick.unmet === undefined ? quick : judgeIn('process', table, data, trial);
}
