import type { Quaternion, Transform, Vector, View } from '../../ecs/index.js';
import type { FLocating, FRotating, FScaling } from '../agents/fragments/body.js';
import { agents } from '../agents/kind.js';
import type { Battle } from '../core/battle.js';
import { STEP_SECONDS } from '../maths/maths.js';
import { deadZone, deadZoneVector, ONE, ZERO } from '../maths/vectors.js';
import { findHost } from './host.js';

const UNTURNED: Quaternion = { x: 0, y: 0, z: 0, w: 1 };

/** Where something is and how it moves, for what hangs from it. */
export interface Pose {
  /** Of scale 1: a parent's size changes a child's size, but not its place. */
  readonly frame: Transform;
  readonly scale: Vector;
  readonly velocity: Vector;
  /** Radians a second, about each axis. */
  readonly spin: Vector;
  /** For frames. x: how quickly they catch up, a second; y: how many seconds they look ahead. */
  readonly interpolation: Vector;
}

interface Body {
  readonly FLocating: View<typeof FLocating>;
  readonly FRotating: View<typeof FRotating>;
  readonly FScaling: View<typeof FScaling>;
}

const SMOOTHED: Vector = { x: 12, y: 0, z: 0 };
const EXTRAPOLATED: Vector = { x: 30, y: STEP_SECONDS, z: 0 };

export function transformAt(location: Vector, rotation = UNTURNED): Transform {
  return { location, rotation, scale: ONE };
}

/** Rounding residues multiply down a chain of hosts, and would reach the subnormals. */
export function withoutResidue({ location, rotation, scale }: Transform): Transform {
  const { x, y, z } = deadZoneVector(rotation);
  return {
    location: deadZoneVector(location),
    rotation: { x, y, z, w: deadZone(rotation.w) },
    scale,
  };
}

function bodyPose(body: Body, velocity: Vector, spin: Vector, interpolation: Vector): Pose {
  const size = body.FScaling.Scale;
  return {
    frame: withoutResidue(transformAt(body.FLocating.Location, body.FRotating.RotationQuat)),
    scale: { x: size, y: size, z: size },
    velocity: deadZoneVector(velocity),
    spin: deadZoneVector(spin),
    interpolation,
  };
}

/** The pose of a projectile or a piece of loot, whose motion was saved on the tick before. */
export function flyingPose(
  body: Body,
  motion: { readonly CachedVelocity: Vector; readonly AngularVelocity: Vector },
): Pose {
  return bodyPose(body, motion.CachedVelocity, motion.AngularVelocity, EXTRAPOLATED);
}

/** A rule: the pose of an agent or a host. Features add whatever else a host may hang from. */
export function findPose(battle: Battle, id: number): Pose | undefined {
  const agent = battle.world.find(agents, id);
  if (agent) {
    const { CurrentVelocity, CurrentAngularVelocity } = agent.FMoving;
    return bodyPose(agent, CurrentVelocity, { ...ZERO, z: CurrentAngularVelocity }, SMOOTHED);
  }
  const host = findHost(battle, id);
  // Nothing may depend on a host that is there only for show.
  if (!host?.config.bInitialized || host.config.bLockstepNetworked === false) return undefined;
  const { hierarchy } = host;
  const { location, rotation } = hierarchy.ResolvedWorldTransform;
  return {
    frame: transformAt(location, rotation),
    scale: hierarchy.ResolvedWorldScale,
    velocity: hierarchy.ResolvedLinearVelocity,
    spin: hierarchy.ResolvedAngularVelocity,
    interpolation: hierarchy.ResolvedInterpParams,
  };
}

export function poseOf(battle: Battle, id: number): Pose | undefined {
  return id === 0 ? undefined : battle.rule(findPose)(battle, id);
}
