import type { MatchScript, Scenario } from '../../contract/scenario.js';
import type { Trial } from '../../contract/trial.js';
import { withoutUnusedParts } from '../../generate/without-unused-parts.js';
import { danglingLabels } from '../../load/dangling-labels.js';
import { COMMAND_LISTS, type CommandList, type LabelSlots } from '../../load/label-slots.js';
import { mapPlanTicks } from './plan-ticks.js';

function tidyScript<Script extends MatchScript & Partial<Pick<Scenario, CommandList>>>(
  script: Script,
  labels: LabelSlots,
): Script {
  const dangling = danglingLabels(script, labels);
  const lists = COMMAND_LISTS.filter((list) => list in script).map((list) => [
    list,
    script[list]?.filter((command) => command.tick <= script.ticks && !dangling.has(command)),
  ]);
  return { ...script, ...Object.fromEntries(lists) };
}

/** Drops what a cut has orphaned, so that a candidate is a trial that could have been generated. */
export function tidy(trial: Trial, labels: LabelSlots): Trial {
  const scenario = tidyScript(withoutUnusedParts(trial.scenario), labels);
  return {
    ...trial,
    scenario: { ...scenario, history: scenario.history.map((match) => tidyScript(match, labels)) },
    plan: mapPlanTicks(trial.plan, (tick) => Math.min(tick, scenario.ticks)),
  };
}
