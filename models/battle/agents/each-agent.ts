import type { Battle } from '../core/battle.js';
import type { System } from '../core/feature.js';
import { type Agent, agents } from './kind.js';

type Visit = (battle: Battle, agent: Agent) => void;

function systemOf(visit: Visit): System {
  return (battle) => {
    for (const agent of battle.world.all(agents)) visit(battle, agent);
  };
}

/** For each function, a system of that name that calls it for every agent in order of id. */
export function eachAgent(visits: Record<string, Visit>): Record<string, System> {
  return Object.fromEntries(Object.entries(visits).map(([name, visit]) => [name, systemOf(visit)]));
}
