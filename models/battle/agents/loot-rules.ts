// What gathering needs to know of loot, as rules. The loot feature replaces them.
import type { Vector } from '../../ecs/index.js';
import type { Battle } from '../core/battle.js';
import type { Agent } from './kind.js';

/** The ids of the loot within a radius that fits the agent's `FGather.LootQuery`, best first. */
export function findLoot(_battle: Battle, _agent: Agent, _radius: number): number[] {
  return [];
}

/** Where a piece of loot lies, for as long as it is free to be taken. */
export function locateLoot(_battle: Battle, _id: number): Vector | undefined {
  return undefined;
}

/** The agent has reached a piece of loot, and claims it. */
export function claimLoot(_battle: Battle, _agent: Agent, _id: number): void {}
