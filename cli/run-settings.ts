import { randomInt } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { differencesOf, knownDifferencesOf, runsOf } from '../harness/contract/subject.js';
import { findEngine } from '../harness/drivers/find-engine.js';
import type { PlayableSubject } from '../harness/play/executor.js';
import { InputError } from '../harness/plumbing/input-error.js';
import type { Progress, RunSettings } from '../harness/run/settings.js';
import { DEFAULT_CORPUS, type ParsedOptions } from './check-options.js';

export const SILENT: Progress = { status() {}, note() {}, found() {} };

function checkNames(noun: string, asked: readonly string[], known: string[]): void {
  const unknown = asked.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const choices =
    known.length > 0 ? `There are: ${[...new Set(known)].join(', ')}.` : 'The subject has none.';
  throw new InputError(`There is no ${noun} ${unknown}. ${choices}`);
}

const defectsOf = ({ subject }: PlayableSubject) => Object.keys(subject.defects ?? {});
const propertiesOf = ({ properties }: PlayableSubject) => properties.map(({ name }) => name);

/** Each subject's settings. A property or a defect applies to the subjects that have it. */
export async function runSettings(
  subjects: readonly PlayableSubject[],
  options: ParsedOptions,
  progress: Progress,
): Promise<RunSettings[]> {
  const { property, defect, time } = options;
  checkNames('property', property ?? [], subjects.flatMap(propertiesOf));
  checkNames('defect', defect === undefined ? [] : [defect], subjects.flatMap(defectsOf));
  const differenceNames = subjects.flatMap(({ subject }) => knownDifferencesOf(subject));
  const unknown = options.differences?.find((name) => !differenceNames.includes(name));
  if (unknown !== undefined) {
    const known = [...new Set(differenceNames)].join(', ');
    throw new InputError(`--differences has no ${unknown}; there are ${known}, and none.`);
  }
  const seed = options.seed ?? randomInt(2 ** 32);
  const engine = options.engine ? await findEngine(options.engine, subjects[0].driver) : undefined;
  return subjects.map((loaded) => {
    const differences = options.differences ?? differencesOf(loaded.subject);
    return {
      seed,
      runs: time === undefined ? (options.runs ?? runsOf(loaded.subject)) : Infinity,
      explore: options.explore ?? loaded.subject.explore,
      from: options.from,
      record: options.record,
      isWorkBounded: (time ?? options.runs ?? loaded.subject.runs) === undefined,
      soakEndMs: undefined,
      properties: propertiesOf(loaded).filter((name) => property?.includes(name) ?? true),
      differences: knownDifferencesOf(loaded.subject).filter((difference) =>
        differences.includes(difference),
      ),
      defect: defectsOf(loaded).find((name) => name === defect),
      engine,
      exact: options.exact,
      timeoutMs: options.timeout,
      corpus: (options.corpus ?? DEFAULT_CORPUS) || undefined,
      isCorpusNamed: options.corpus !== undefined,
      update: options.update,
      workers: options.workers ?? availableParallelism(),
      shard: options.shard,
      stopAtFirst: false,
      signal: options.signal,
      progress,
    };
  });
}
