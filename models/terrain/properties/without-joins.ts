import type { Scenario } from '../../../harness/contract/index.js';

/** Resets go too, since every replica has to join after one. */
export function withoutJoins(scenario: Scenario): Scenario {
  const commands = scenario.commands.filter(({ type }) => type !== 'join' && type !== 'reset');
  return { ...scenario, commands };
}
