import type { Battle } from '../core/battle.js';
import { isBlocked } from '../core/surroundings.js';
import { roll } from '../maths/roll.js';
import { type Agent, agents } from './kind.js';
import { agentsNear, chestOf, isActive, matches, traitsOf } from './queries.js';
import { cancelOrders } from './tasks.js';

const TRACE_SECONDS = 0.25;
const SIGHT_METRES = { asleep: 3, awake: 6, alarmed: 9 };

export interface Candidate {
  readonly agent: Agent;
  /** The lower, the better. */
  readonly rank: number;
}

/** A rule: the best of the agents in sight, which come in order of id. The oldest wins a tie. */
export function pickTarget(_seeker: Agent, candidates: Candidate[]): Agent | undefined {
  return candidates.sort((a, b) => a.rank - b.rank).at(0)?.agent;
}

export function targetOf({ world }: Battle, agent: Agent): Agent | undefined {
  const target = world.follow(agents, agent.FTracing, 'TraceResult');
  return target && isActive(target) ? target : undefined;
}

function sightOf({ FBeingHit, FBehaving }: Agent): number {
  if (FBeingHit.HealthBarTimer > 0) return SIGHT_METRES.alarmed;
  return FBehaving.ActiveBehavior === 'sleep' ? SIGHT_METRES.asleep : SIGHT_METRES.awake;
}

function search(battle: Battle, seeker: Agent): Agent | undefined {
  if (!seeker.FTrace.bEnable || seeker.FAgentController.ControlMode === 'player') return undefined;
  const { Query } = seeker.FTrace;
  const eye = chestOf(battle, seeker);
  const sight = sightOf(seeker);
  const candidates: Candidate[] = [];
  for (const agent of agentsNear(battle, eye, sight)) {
    if (agent === seeker || !matches(agent, Query)) continue;
    const seen = chestOf(battle, agent);
    if (Query.Obstacle !== 0 && battle.rule(isBlocked)(battle, eye, seen, Query.Obstacle)) continue;
    // Whole metres, so that it does not dither between two that are about as near.
    const metres = Math.floor(battle.maths.groundDistance(eye, seen));
    candidates.push({
      agent,
      rank: traitsOf(agent) & Query.Priority ? metres - sight - 1 : metres,
    });
  }
  return battle.rule(pickTarget)(seeker, candidates);
}

function orderedTarget({ world }: Battle, agent: Agent): Agent | undefined {
  if (agent.FTracing.ActiveChaseAttackTaskID === 0) return undefined;
  const target = world.follow(agents, agent.FTracing, 'LockedTarget');
  if (target && !target.FDyingTag) return target;
  cancelOrders(agent);
  return undefined;
}

/** Looks for a target a few times a second. */
export function trace(battle: Battle, agent: Agent): void {
  if (!isActive(agent)) return;
  const { maths } = battle;
  const tracing = agent.FTracing;
  if (!tracing.bInitDelayApplied) {
    // Agents that spawned together must not all search on the same tick.
    tracing.TimeLeft = maths.f32.mul(roll(agent.FDeterminism), TRACE_SECONDS);
    tracing.bInitDelayApplied = true;
  }
  tracing.TimeLeft = maths.countDown(tracing.TimeLeft);
  const isDue = tracing.TimeLeft === 0;
  const hasLostTarget = tracing.TraceResult !== 0 && !targetOf(battle, agent);
  // A lost target earns one search out of turn.
  if (!isDue && (!hasLostTarget || tracing.bLostTargetRetraceTriggered)) return;
  tracing.bLostTargetRetraceTriggered = !isDue;
  tracing.TimeLeft = TRACE_SECONDS;

  const target = orderedTarget(battle, agent) ?? search(battle, agent);
  tracing.TraceResult = target?.id ?? 0;
  if (!target) return;
  tracing.LastKnownTargetLocation = target.FLocating.Location;
  battle.reached('target-traced');
}
