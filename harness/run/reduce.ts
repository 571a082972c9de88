import { rm } from 'node:fs/promises';
import { commandCount } from '../contract/scenario.js';
import { saveCaseOrWarn, subjectFolder } from '../corpus/save-case.js';
import { explain } from '../diagnose/explain.js';
import { type Explained, shrink } from '../diagnose/shrink/shrink.js';
import type { Table } from '../play/table.js';
import { counted } from '../plumbing/counted.js';
import { failureOf } from './failure-of.js';
import type { Failure } from './report-schema.js';
import type { RunSettings } from './settings.js';
import type { Verified } from './triage.js';

/** A verified failure, with where the search met it. */
export interface Found {
  /** The property that it is a failure of. */
  property: string;
  verified: Verified;
  search: { property: string; scenario: number };
}

/** Enough of an explanation to shrink by. */
export function outlined(table: Table, verified: Verified): Promise<Explained> | Explained {
  if ('finding' in verified) return verified;
  return explain(table, verified, 'brief').then((finding) => ({ trial: verified.trial, finding }));
}

export function shrinkAloud(
  table: Table,
  start: Explained,
  { signal, progress }: Pick<RunSettings, 'signal' | 'progress'>,
) {
  const what = `${table.loaded.subject.name}: shrinking a ${start.finding.kind} of ${start.trial.property}`;
  progress.note(`${what}, from ${counted(commandCount(start.trial.scenario), 'command')}`);
  return shrink(table, start, {
    signal,
    onProgress: ({ scenario }) =>
      progress.status(`${what}: ${counted(commandCount(scenario), 'command')}`),
  });
}

/**
 * Explains, shrinks and saves. The long case is saved first, so that not even a kill loses it.
 *
 * @param isWanted Asked of the shrunk failure before it is saved.
 */
export async function reduce(
  table: Table,
  { verified, search }: Found,
  settings: RunSettings,
  isWanted: (failure: Failure) => boolean = () => true,
): Promise<Failure> {
  const { loaded } = table;
  const folder =
    settings.corpus === undefined ? undefined : subjectFolder(settings.corpus, loaded.subject.name);
  const save = ({ caseData }: Failure, warn: (text: string) => void) =>
    folder === undefined ? undefined : saveCaseOrWarn(folder, caseData, warn);
  const start = await outlined(table, verified);
  const long = failureOf(loaded, start);
  const interim = await save(long, () => {});

  const playsBefore = table.plays;
  const failure = failureOf(loaded, await shrinkAloud(table, start, settings));
  const isKept = isWanted(failure);
  const saved = isKept ? await save(failure, (text) => settings.progress.note(text)) : undefined;
  const isSuperseded = saved ? saved.path !== interim?.path : !isKept;
  if (interim?.isNew && isSuperseded) await rm(interim.path, { force: true });
  return {
    ...failure,
    case: saved?.path ?? null,
    search: { ...search, commandsBefore: long.commands, shrinkPlays: table.plays - playsBefore },
  };
}
