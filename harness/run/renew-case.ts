import type { StoredCase } from '../corpus/read-cases.js';
import { replaceCase } from '../corpus/save-case.js';
import type { Engine } from '../drivers/find-engine.js';
import type { LoadedSubject } from '../load/loaded-subject.js';
import type { Failure } from './report-schema.js';
import { searchSubject } from './search-subject.js';
import type { RunSettings } from './settings.js';

const RENEWAL_RUNS_MIN = 2000;

/**
 * Searches again for an expected failure that no longer fails or fits, and replaces its case only
 * if it finds it. Gives the new case's path.
 */
export async function renewCase(
  loaded: LoadedSubject,
  stored: StoredCase,
  engine: Engine | undefined,
  settings: RunSettings,
): Promise<string | undefined> {
  const { property, defect, differences, exact = false, failure: recorded, note } = stored.data;
  const isDeclared = defect === undefined || Object.hasOwn(loaded.subject.defects ?? {}, defect);
  if (!isDeclared || !loaded.properties.some(({ name }) => name === property)) return undefined;
  settings.progress.note(`${loaded.subject.name}: looking again for the failure of ${stored.path}`);
  const { failures } = await searchSubject(loaded, {
    ...settings,
    runs: Number.isFinite(settings.runs)
      ? Math.max(settings.runs, RENEWAL_RUNS_MIN)
      : RENEWAL_RUNS_MIN,
    properties: [property],
    differences,
    defect,
    exact,
    engine,
    soakMs: undefined,
    shard: undefined,
    corpus: undefined,
  });
  // A new bug must not slip into the corpus as the expected one.
  const isTheSame = (found: Failure) =>
    found.property === property &&
    found.caseData.defect === defect &&
    found.caseData.requires?.engine === engine?.name &&
    (defect !== undefined ||
      (found.kind === (recorded?.kind ?? found.kind) &&
        found.differences.length === differences.length &&
        (differences.length > 0 || found.pattern === (recorded?.pattern ?? found.pattern))));
  const found = failures.find(isTheSame);
  if (found === undefined || settings.signal?.aborted) return undefined;
  return replaceCase(stored.path, { ...found.caseData, expect: 'fail', note });
}
