import type { Scenario } from '../../../harness/contract/index.js';

/** For a property that follows one replica, and whose claim leaves the network's faults aside. */
export function withOneReplica(scenario: Scenario): Scenario {
  const commands = scenario.commands.filter(({ peer = 0 }) => peer <= 1);
  return { ...scenario, commands, peers: scenario.peers && 2, network: [] };
}
