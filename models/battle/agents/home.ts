import type { Vector } from '../../ecs/index.js';
import type { Battle } from '../core/battle.js';
import type { Agent } from './kind.js';

/** Where an agent belongs: the middle of its patrol, or else where it was put. */
export function homeOf({ FPatrol, FLocating }: Agent): Vector {
  return FPatrol.bEnable ? FPatrol.Origin : FLocating.InitialLocation;
}

export function distanceFromHome({ maths }: Battle, agent: Agent): number {
  return maths.groundDistance(agent.FLocating.Location, homeOf(agent));
}

export function settleHere({ FPatrol, FLocating }: Agent): void {
  FLocating.InitialLocation = FLocating.Location;
  FPatrol.Origin = FLocating.Location;
}
