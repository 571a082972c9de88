import * as fc from 'fast-check';
import { fresh } from '../../../harness/contract/index.js';
import type { Quaternion, Vector } from '../../ecs/index.js';
import { coordinate, type Generated, netIdOf, withOverrides } from '../core/arguments.js';
import type { Battle } from '../core/battle.js';
import { command } from '../core/feature.js';
import { spawnEntity } from '../core/spawn-entity.js';
import { groundHeight } from '../core/surroundings.js';
import { configure } from '../hosts/configure.js';
import { heading, yawOfHeading } from '../hosts/host-arguments.js';
import { combine, yawQuaternion } from '../maths/transforms.js';
import { flat, ZERO } from '../maths/vectors.js';
import { registerBox } from './box.js';
import { registerCapsule } from './capsule.js';
import { boxObstacles, capsuleObstacles, splineObstacles } from './kinds.js';
import { registerSegment, type Segment } from './spline.js';

const speed = fc.integer({ min: -4, max: 4 });
export const drift = fc.record({ x: speed, y: speed }, { noNullPrototype: true });

const yes = fc.constant(true);
const required = {
  id: fresh('obstacle'),
  shape: fc.constantFrom('box', 'capsule', 'spline'),
  x: coordinate,
  y: coordinate,
};
const optional = {
  /** Metres from its middle to its side. */
  reach: fc.integer({ min: 1, max: 4 }),
  height: fc.constantFrom(1, 4, 0.4),
  heading,
  velocity: drift,
  leaning: yes,
  /** How far the middle of a spline stands out from the line between its ends. */
  bend: fc.integer({ min: -2, max: 2 }),
  bOverrideSpeedLimit: yes,
  bForceHybridFF: yes,
  bInsideOut: yes,
  bIsCylinder: yes,
  bCanAvoid: fc.constant(false),
  bFlipDirection: yes,
};

/** A sixteenth of a turn about the x axis. */
const LEAN: Quaternion = { x: 0.19509032201612825, y: 0, z: 0, w: 0.9807852804032304 };

function planOf(
  battle: Battle,
  args: Generated<typeof required> & Partial<Generated<typeof optional>>,
) {
  const { reach = 2, height = 2, velocity } = args;
  return {
    ...args,
    reach,
    height,
    Location: flat(args, battle.rule(groundHeight)(battle, args.x, args.y)),
    RotationQuat: yawQuaternion(battle.maths, yawOfHeading(battle, args.heading ?? 0)),
    Velocity: flat(velocity ?? ZERO),
    bStatic: velocity === undefined,
    bActivated: true,
    LockstepNetID: netIdOf(args.id),
    ComponentPath: velocity ? ('gate' as const) : ('wall' as const),
  };
}

type Plan = ReturnType<typeof planOf>;

function buildBox(battle: Battle, plan: Plan): void {
  const box = spawnEntity(battle, boxObstacles);
  configure(box.FObstacleNetBinding, plan);
  configure(box.FBoxObstGridData, plan);
  box.FLocating.Location = plan.Location;
  box.FRotating.RotationQuat = plan.RotationQuat;
  box.FBoxObstGridData.HalfExtents = { x: plan.reach, y: plan.reach, z: plan.height / 2 };
  registerBox(box);
}

function buildCapsule(battle: Battle, plan: Plan): void {
  const { maths } = battle;
  const capsule = spawnEntity(battle, capsuleObstacles);
  configure(capsule.FObstacleNetBinding, plan);
  configure(capsule.FCapsuleObstGridData, plan);
  capsule.FLocating.Location = plan.Location;
  capsule.FRotating.RotationQuat = plan.leaning
    ? combine(maths, plan.RotationQuat, LEAN)
    : plan.RotationQuat;
  capsule.FCollider.Radius = plan.reach;
  capsule.FCollider.Height = plan.height;
  registerCapsule(maths, capsule);
}

/** Before it is turned, it runs along y and faces along x. */
function buildSpline(battle: Battle, plan: Plan): void {
  const { reach, bend = 1 } = plan;
  const samples: Vector[] = [
    { x: 0, y: -2 * reach, z: 0 },
    { x: bend, y: 0, z: 0 },
    { x: 0, y: 2 * reach, z: 0 },
  ];
  let first: Segment | undefined;
  for (let index = 0; index < samples.length - 1; index++) {
    const segment = spawnEntity(battle, splineObstacles);
    first ??= segment;
    configure(segment.FObstacleNetBinding, plan);
    configure(segment.FSegmentObstGridData, { ...plan, GroupID: first.id, Index: index });
    configure(segment.FSplineObstacle, {
      LocalSamplePoints: samples,
      WorldBaseLoc: plan.Location,
      WorldBaseRot: plan.RotationQuat,
      bFlipDirection: plan.bFlipDirection,
    });
    registerSegment(battle.maths, segment, first);
  }
}

const BUILDERS = { box: buildBox, capsule: buildCapsule, spline: buildSpline };

export const build = command(withOverrides(required, optional), (battle, args) =>
  BUILDERS[args.shape](battle, planOf(battle, args)),
);
