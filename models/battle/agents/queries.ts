import * as fc from 'fast-check';
import { matchesQuery, type Query, type Vector } from '../../ecs/index.js';
import { netIdOf, withOverrides } from '../core/arguments.js';
import type { Battle } from '../core/battle.js';
import { SpatialGrid } from '../core/spatial-grid.js';
import { ALL_OBSTACLES } from '../core/surroundings.js';
import { type Agent, agents } from './kind.js';
import { HIDDEN_MASK } from './markers.js';

// An agent's traits are one bit for its team, one for its unit type, and whether it is wounded.
export const TEAM_COUNT = 3;
const FIRST_UNIT_TRAIT = 16;
const WOUNDED_TRAIT = 256;

export const EVERYONE: Query = { All: 0, Any: 0, None: 0, Priority: 0, Flags: 0, Obstacle: 0 };

export function teamTrait(team: number): number {
  return 1 << (team & 3);
}

export function enemiesOf(team: number): Query {
  return { ...EVERYONE, None: teamTrait(team), Flags: HIDDEN_MASK };
}

const traits = fc.constantFrom(0, 1, 2, 16, 32, 16 | 64, 128, WOUNDED_TRAIT);

/** Generates changes to a query, to spread over a default one. */
export const queryChanges: fc.Arbitrary<Partial<Query>> = withOverrides(
  {},
  {
    All: traits,
    Any: traits,
    None: traits,
    Priority: traits,
    Flags: fc.constantFrom(0, HIDDEN_MASK),
    Obstacle: fc.nat(ALL_OBSTACLES),
  },
);

export function traitsOf({ FTeam, FSubType, FHealth }: Agent): number {
  const wounded = FHealth.Current < FHealth.Maximum ? WOUNDED_TRAIT : 0;
  return teamTrait(FTeam.index) | (FIRST_UNIT_TRAIT << (FSubType.Index & 3)) | wounded;
}

/** Whether it takes part in the fight: it has appeared, and is not dying. */
export function isActive(agent: Agent): boolean {
  return agent.alive && !agent.FAppearingTag && !agent.FDyingTag;
}

/** Whether an agent is active and fits a query. The query's obstacles are the caller's to check. */
export function matches(agent: Agent, query: Query): boolean {
  return isActive(agent) && matchesQuery(query, traitsOf(agent), agent.flags);
}

function buildGrid({ world }: Battle): SpatialGrid<Agent> {
  return new SpatialGrid(world.all(agents), (agent) => agent.FLocating.Location);
}

/** The agents within a radius as seen from above, active or not, in order of id. */
export function agentsNear(battle: Battle, center: Vector, radius: number): Agent[] {
  return battle
    .cached(buildGrid)
    .around(center, radius)
    .filter(
      (agent) =>
        agent.alive && battle.maths.groundDistance(agent.FLocating.Location, center) <= radius,
    );
}

/** The agent that a command's label names, if it was ever made and is still there. */
export function agentLabelled({ world }: Battle, label: string): Agent | undefined {
  const netId = netIdOf(label);
  return world.all(agents).find((agent) => agent.FAgentController.LockstepNetID === netId);
}

/** The point from which an agent looks, and at which others aim. */
export function chestOf({ maths }: Battle, { FLocating, FCollider, FScaling }: Agent): Vector {
  const height = maths.f64.mul(FCollider.Height, FScaling.Scale);
  return maths.addScaled(FLocating.Location, { x: 0, y: 0, z: height }, 0.5);
}

export function radiusOf({ maths }: Battle, agent: Agent): number {
  return maths.f32.round(maths.f32.mul(agent.FCollider.Radius, agent.FScaling.Scale));
}
