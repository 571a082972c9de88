import type { View } from '../../ecs/index.js';
import type { Battle } from '../core/battle.js';
import type { FStatistics } from './fragments/identity.js';
import { agents } from './kind.js';

/** The statistics in which an agent's deeds count: its patron's, if it has one, or its own. */
export function statisticsOf({ world }: Battle, id: number): View<typeof FStatistics> | undefined {
  const own = world.find(agents, id)?.FStatistics;
  if (!own?.bEnable) return undefined;
  return world.follow(agents, own, 'CreditToEntity')?.FStatistics ?? own;
}

export function awardScore(battle: Battle, agentId: number, score: number): void {
  const statistics = statisticsOf(battle, agentId);
  if (statistics) statistics.TotalScore += score;
}
