import { DIFFERENCES, type Difference } from '../contract/differences.js';
import type { MatchScript, Scenario } from '../contract/scenario.js';
import { isNetworkFault } from '../contract/session.js';
import { settingsUsedBy } from '../differences/table.js';

/** A fault needs its type among the differences, and that type needs a fault. All peers keep one pace. */
function tidySession(scenario: Scenario): Scenario {
  const network = scenario.network?.filter(({ type }) => scenario.differences.includes(type)) ?? [];
  const differences = scenario.differences.filter(
    (name) => !isNetworkFault(name) || network.some(({ type }) => type === name),
  );
  const { clockRate, clockStepMs, ticksPerTurn, ...environment } = scenario.environment;
  return { ...scenario, network, differences, environment };
}

/** Drops what belongs to a difference that is off, and puts the differences in their usual order. */
export function withoutUnusedParts(given: Scenario): Scenario {
  const scenario = given.peers ? tidySession(given) : given;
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
