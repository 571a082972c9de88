import type { Engine, MatchScript, Scenario, Trial } from '../contract/scenario.js';
import { findEngine, findProgram } from '../drivers/find-engine.js';
import type { PeerDriver } from '../drivers/peer-driver.js';
import { planArbitrary } from '../generate/generate-trial.js';
import { COMMAND_LISTS, type CommandList, danglingLabels } from '../load/label-slots.js';
import type { LoadedSubject } from '../load/load-subject.js';
import { InputError } from '../plumbing/input-error.js';
import type { StoredCase } from './read-cases.js';

const declares = (table: object | undefined, name: string) => Object.hasOwn(table ?? {}, name);

function misfitOfMatch(
  { subject, labels }: LoadedSubject,
  match: MatchScript & Partial<Pick<Scenario, CommandList>>,
): string | undefined {
  if (match.mode !== undefined && !declares(subject.modes, match.mode)) {
    return `the subject has no mode ${match.mode}`;
  }
  for (const list of COMMAND_LISTS) {
    const unknown = match[list]?.find(({ type }) => !declares(subject[list], type));
    if (unknown)
      return `${unknown.type}, on tick ${unknown.tick}, is not among the subject's ${list}`;
  }
  for (const [{ type, tick }, label] of danglingLabels(match, labels)) {
    return `${type}, on tick ${tick}, names ${label}, which no earlier command makes`;
  }
  return undefined;
}

/** Why a stored trial cannot be played on the subject as it now is, if it cannot. */
export function misfit(
  loaded: LoadedSubject,
  { property, defect, scenario, plan }: Trial,
): string | undefined {
  const { subject, properties } = loaded;
  if (!properties.some(({ name }) => name === property)) return `there is no property ${property}`;
  if (defect !== undefined && !declares(subject.defects, defect)) {
    return `the subject has no defect ${defect}`;
  }
  // A subject's own plan may be one that fast-check cannot recognise.
  const isBuiltIn = !subject.properties?.some(({ name }) => name === property);
  if (isBuiltIn && !planArbitrary(loaded, property, scenario).canShrinkWithoutContext(plan)) {
    return `its plan is not one that ${property} can follow`;
  }
  return [scenario, ...scenario.history].map((match) => misfitOfMatch(loaded, match)).find(Boolean);
}

/**
 * The case's trial on the engine that it requires, or the names of the programs that are missing.
 *
 * @param engine Stands for the one that the case names.
 */
export async function meetRequirements(
  { data, trial }: StoredCase,
  driver: PeerDriver,
  engine: Engine | undefined,
): Promise<Trial | { missing: string[] }> {
  const { programs = [], engine: wanted } = data.requires ?? {};
  const needed = wanted && !engine ? [wanted, ...programs] : programs;
  const missing = needed.filter((program) => findProgram(program) === undefined);
  if (missing.length > 0) return { missing };
  return {
    ...trial,
    engine: engine ?? (wanted ? await findEngine(wanted, driver) : undefined),
  };
}

export function misfitError(
  { path, data }: StoredCase,
  reason: string,
  wasSought = false,
): InputError {
  const advice =
    data.expect === 'fail' && !wasSought
      ? '`lockcheck run --update` looks for its failure again, and replaces it if it finds it'
      : 'Edit the case to match the subject, or delete it';
  const outcome = wasSought ? '; the search did not find its failure again' : '';
  return new InputError(`${path}: no longer fits its subject: ${reason}${outcome}. ${advice}.`);
}
