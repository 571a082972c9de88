import type { Played } from '../play/effects.js';
import type { FieldLab } from './field-lab.js';

/** A type that has had no effect in so many scenarios is idle, or as good as. */
const SCENARIOS_PER_TYPE_MAX = 20;

/** The command types whose absence changed no scenario. */
export async function findIdleCommands(
  lab: FieldLab,
  types: readonly string[],
  outcomes: readonly Played[],
): Promise<string[]> {
  const idle = new Set(types);
  for (const type of types) {
    const isOfType = (command: { type: string }) => command.type === type;
    const using = outcomes.filter(({ trial }) => trial.scenario.commands.some(isOfType));
    for (const played of using.slice(0, SCENARIOS_PER_TYPE_MAX)) {
      if (idle.has(type) && (await lab.haveEffect(played, isOfType))) idle.delete(type);
    }
  }
  return [...idle];
}
