import type { MatchScript, Scenario, TimedCommand } from '../contract/scenario.js';
import { COMMAND_LISTS, type CommandList, type LabelSlots } from './label-slots.js';

/**
 * The commands that name something which no earlier command makes, with that label. What such a
 * command would make counts as not made.
 */
export function danglingLabels(
  script: MatchScript & Partial<Pick<Scenario, CommandList>>,
  slots: LabelSlots,
): Map<TimedCommand, string> {
  const madeOnTick = new Map([...slots.initial.values()].flat().map((label) => [label, 0]));
  const dangling = new Map<TimedCommand, string>();
  for (const list of COMMAND_LISTS) {
    for (const command of script[list] ?? []) {
      const mentions = slots.mentions(list, command);
      const isMade = (label: string) => (madeOnTick.get(label) ?? Infinity) <= command.tick;
      const unknown = mentions.find(
        ({ label, role, kind }) =>
          kind === undefined || (role === 'ref' && slots.showsMaking(kind) && !isMade(label)),
      );
      if (unknown) dangling.set(command, unknown.label);
      else
        for (const { label } of mentions) if (!isMade(label)) madeOnTick.set(label, command.tick);
    }
  }
  return dangling;
}
