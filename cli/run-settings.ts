import { randomInt } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { differencesOf, runsOf } from '../harness/contract/defaults.js';
import { DIFFERENCES } from '../harness/contract/differences.js';
import { findEngine } from '../harness/drivers/find-engine.js';
import type { LoadedSubject } from '../harness/load/loaded-subject.js';
import { InputError } from '../harness/plumbing/input-error.js';
import type { Progress, RunSettings } from '../harness/run/settings.js';
import type { ParsedOptions } from './check-options.js';

export const SILENT: Progress = { status() {}, note() {} };

function checkNames(noun: string, asked: readonly string[], known: string[]): void {
  const unknown = asked.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const choices =
    known.length > 0 ? `There are: ${[...new Set(known)].join(', ')}.` : 'The subject has none.';
  throw new InputError(`There is no ${noun} ${unknown}. ${choices}`);
}

const defectsOf = ({ subject }: LoadedSubject) => Object.keys(subject.defects ?? {});
const propertiesOf = ({ properties }: LoadedSubject) => properties.map(({ name }) => name);

/** Each subject's settings. A property or a defect applies to the subjects that have it. */
export async function runSettings(
  subjects: readonly LoadedSubject[],
  options: ParsedOptions,
  progress: Progress,
): Promise<RunSettings[]> {
  const { property, defect, time } = options;
  checkNames('property', property ?? [], subjects.flatMap(propertiesOf));
  checkNames('defect', defect === undefined ? [] : [defect], subjects.flatMap(defectsOf));
  const seed = options.seed ?? randomInt(2 ** 32);
  const engine = options.engine
    ? await findEngine(options.engine, subjects[0].runtimePath)
    : undefined;
  return subjects.map((loaded) => {
    const differences = options.differences ?? differencesOf(loaded.subject);
    return {
      seed,
      runs: time === undefined ? (options.runs ?? runsOf(loaded.subject)) : Infinity,
      soakMs: time && time / subjects.length,
      properties: propertiesOf(loaded).filter((name) => property?.includes(name) ?? true),
      differences: DIFFERENCES.filter((difference) => differences.includes(difference)),
      defect: defectsOf(loaded).find((name) => name === defect),
      engine,
      exact: options.exact,
      timeoutMs: options.timeout,
      corpus: options.corpus || undefined,
      update: options.update,
      workers: options.workers ?? availableParallelism(),
      shard: options.shard,
      stopAtFirst: false,
      signal: options.signal,
      progress,
    };
  });
}
