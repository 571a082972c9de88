import { DIFFERENCES, type Difference } from '../contract/differences.js';
import type { MatchScript, Scenario } from '../contract/scenario.js';
import { settingsUsedBy } from '../differences/table.js';

/** Drops what belongs to a difference that is off, and puts the differences in their usual order. */
export function withoutUnusedParts(scenario: Scenario): Scenario {
  const has = (difference: Difference) => scenario.differences.includes(difference);
  const earlier = ({ localCommands, ...match }: MatchScript) =>
    has('local-commands') && localCommands?.length ? { ...match, localCommands } : match;
  return {
    ...scenario,
    differences: [...new Set([...DIFFERENCES.filter(has), ...scenario.differences.toSorted()])],
    environment: settingsUsedBy(scenario.differences, scenario.environment),
    localCommands: has('local-commands') ? scenario.localCommands : [],
    localPlayers: has('local-player') ? scenario.localPlayers : undefined,
    frames: has('frames') ? scenario.frames : [],
    history: has('history') ? scenario.history.map(earlier) : [],
  };
}
