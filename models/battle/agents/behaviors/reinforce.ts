import type { Battle } from '../../core/battle.js';
import { type Agent, agents } from '../kind.js';
import { agentsNear, isActive } from '../queries.js';
import { type Conduct, headFor } from './conduct.js';

const CALL_METRES = 12;
const CALL_TICKS = 8;
const ENTRIES_MAX = 4;
const STUCK_SECONDS = 0.75;
/** Further than anything is, so that the first measurement counts as progress. */
const FAR = 1e6;

function isFighting(agent: Agent): boolean {
  return isActive(agent) && agent.FTracing.TraceResult !== 0;
}

/** Lists the allies who are fighting near the agent's command centre. */
export function hearCalls(battle: Battle, agent: Agent): void {
  const { FReinforce, FTeam } = agent;
  if ((battle.world.tick + agent.id) % CALL_TICKS !== 0) return;
  if (!FReinforce.bEnable || !isActive(agent) || agent.FTracing.TraceResult !== 0) return;
  agent.FReinforcing.TargetEntries = agentsNear(battle, FReinforce.CommandCenter, CALL_METRES)
    .filter((ally) => ally.FTeam.index === FTeam.index && isFighting(ally))
    .slice(0, ENTRIES_MAX)
    .map(({ id }) => id);
}

/** A detour may lead away from the ally, so getting on along the path counts too. */
function isStuck({ maths }: Battle, agent: Agent): boolean {
  const { FReinforcing: last, FNavigating, FMoving, FLocating } = agent;
  const index = FNavigating.CurrentPathIndex;
  const toAlly = Math.fround(maths.groundDistance(FLocating.Location, FMoving.Goal));
  const toPoint = maths.groundDistance(
    FLocating.Location,
    FNavigating.PathPoints[index] ?? FMoving.Goal,
  );
  const toPointSquared = Math.fround(maths.f64.mul(toPoint, toPoint));
  const gotOn =
    toAlly < last.LastDistToTarget ||
    index > last.LastPathIndex ||
    toPointSquared < last.LastDistToPathPointSq;
  last.LastDistToTarget = Math.min(toAlly, last.LastDistToTarget);
  last.LastPathIndex = index;
  last.LastDistToPathPointSq = toPointSquared;
  last.StuckTimer = gotOn ? 0 : maths.countUp(last.StuckTimer);
  return last.StuckTimer > STUCK_SECONDS;
}

/** Goes to each ally who calls, and then reports to the command centre. */
export const reinforce: Conduct = {
  wants: (_, { FReinforce, FReinforcing }) =>
    FReinforce.bEnable && (FReinforcing.bHasEverHadTarget || FReinforcing.TargetEntries.length > 0),
  run(battle, agent) {
    const reinforcing = agent.FReinforcing;
    const [next = 0, ...later] = reinforcing.TargetEntries;
    if (next !== reinforcing.CurrentReinforceTarget) {
      reinforcing.CurrentReinforceTarget = next;
      reinforcing.LastDistToTarget = FAR;
      if (next === 0) headFor(agent, agent.FReinforce.CommandCenter, 'flowField');
    }
    if (next === 0) {
      reinforcing.bHasEverHadTarget &&= agent.FMoving.bMovingToGoal && !isStuck(battle, agent);
      return;
    }
    reinforcing.bHasEverHadTarget = true;
    const ally = battle.world.find(agents, next);
    if (ally) headFor(agent, ally.FLocating.Location, 'path');
    if (!ally || !isFighting(ally) || isStuck(battle, agent)) reinforcing.TargetEntries = later;
  },
};
