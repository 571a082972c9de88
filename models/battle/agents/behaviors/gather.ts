import type { Battle } from '../../core/battle.js';
import type { Agent } from '../kind.js';
import { claimLoot, findLoot, locateLoot } from '../loot-rules.js';
import { isActive } from '../queries.js';
import { type Conduct, headFor } from './conduct.js';

const DETECTION_SECONDS = 0.5;
const DETECTION_METRES = 6;
const REACH_METRES = 1.25;
const TARGETS_MAX = 4;

export function detectLoot(battle: Battle, agent: Agent): void {
  if (!agent.FGather.bEnable || !isActive(agent)) return;
  const gathering = agent.FGathering;
  gathering.DetectionCooldownTimeLeft = battle.maths.countDown(gathering.DetectionCooldownTimeLeft);
  if (gathering.DetectionCooldownTimeLeft > 0) return;
  gathering.DetectionCooldownTimeLeft = DETECTION_SECONDS;
  const found = battle.rule(findLoot)(battle, agent, DETECTION_METRES);
  gathering.CurrentTargets = found.slice(0, TARGETS_MAX);
}

export const gather: Conduct = {
  // One that is on its way home turns aside only for loot that lies there anyway.
  wants: (_, { FGather, FGathering, FBehaving, FReturning }) =>
    FGather.bEnable &&
    FGathering.CurrentTargets.length > 0 &&
    (FBehaving.ActiveBehavior !== 'return' || FReturning.bGoalCoveredByGather),
  run(battle, agent) {
    const [next = 0, ...later] = agent.FGathering.CurrentTargets;
    const location = battle.rule(locateLoot)(battle, next);
    if (
      location &&
      battle.maths.groundDistance(agent.FLocating.Location, location) > REACH_METRES
    ) {
      headFor(agent, location, 'direct');
      return;
    }
    if (location) battle.rule(claimLoot)(battle, agent, next);
    agent.FGathering.CurrentTargets = later;
  },
};
