import type { MatchScript, Scenario } from '../contract/scenario.js';
import type { Trial } from '../contract/trial.js';
import { planArbitrary } from '../generate/plan-arbitrary.js';
import { danglingLabels } from '../load/dangling-labels.js';
import { COMMAND_LISTS, type CommandList } from '../load/label-slots.js';
import type { LoadedSubject } from '../load/loaded-subject.js';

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
