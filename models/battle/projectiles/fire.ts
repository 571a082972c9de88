import * as fc from 'fast-check';
import { ref } from '../../../harness/contract/index.js';
import type { Vector } from '../../ecs/index.js';
import { type Agent, agents } from '../agents/kind.js';
import { queryChanges } from '../agents/queries.js';
import { DAMAGE_TYPES } from '../agents/vocabulary.js';
import { coordinate, withOverrides } from '../core/arguments.js';
import type { Battle } from '../core/battle.js';
import { command } from '../core/feature.js';
import { debuffOverrides } from '../debuffs/debuff-params.js';
import { configure } from '../hosts/configure.js';
import { createHost } from '../hosts/host.js';
import { agentIdOf, hostOverrides, hostSettings, offset, someOf } from '../hosts/host-arguments.js';
import { deadZoneVector, flat, UP, ZERO } from '../maths/vectors.js';
import { PROJECTILE_ASSET_NAMES } from './fragments.js';
import { projectileHostType } from './launch.js';
import { damageOf, loadProjectile } from './projectile.js';

const plain = { noNullPrototype: true };

const damageChanges = someOf({
  DmgType: fc.constantFrom(...DAMAGE_TYPES),
  Damage: fc.nat(200),
  PercentDmg: fc.constantFrom(0.25, 1),
  CritProbability: fc.constantFrom(0.5, 1),
  DmgRadius: fc.nat(6),
  bUseFalloff: fc.boolean(),
  bCheckObstacle: fc.boolean(),
  BeamLength: fc.nat(16),
  BeamRelativeLocation: offset,
  BeamRelativeRotation: fc.record(
    { x: fc.constant(0), y: fc.constant(0), z: fc.integer({ min: -3, max: 3 }) },
    plain,
  ),
  bRotationFollowProjectile: fc.boolean(),
});

function velocityOf(agent: Agent | undefined): Vector {
  return agent ? flat(deadZoneVector(agent.FMoving.CurrentVelocity)) : ZERO;
}

/** Shoots from a point at an agent, or at the middle of the field if the agent has gone. */
export const fire = command(
  withOverrides(
    {
      asset: fc.constantFrom(...PROJECTILE_ASSET_NAMES),
      target: ref('agent'),
      x: coordinate,
      y: coordinate,
    },
    {
      ...hostOverrides,
      /** From the target's chest. */
      ToPoint: offset,
      Multipliers: fc.record(
        { Damage: fc.constantFrom(1, 3, 0.5), Scale: fc.constantFrom(1, 2) },
        plain,
      ),
      InheritFromInstigator: fc.constant(true),
      Health: fc.integer({ min: 1, max: 5 }),
      damage: damageChanges,
      debuff: someOf({ ...debuffOverrides, bEnable: fc.boolean() }),
      /** Seconds until a second shot, which is of the plain asset. */
      again: fc.constantFrom(1.5, 2.5),
      touches: queryChanges,
      hurts: queryChanges,
    },
  ),
  (battle, args) => {
    const { ToPoint, Multipliers, InheritFromInstigator, Health } = args;
    const targetId = agentIdOf(battle, args.target);
    const projectile = loadProjectile(battle, args.asset, { ...args.damage, ...args.debuff });
    const [params, damage] = [projectile.FProjectileParams, damageOf(projectile)];
    configure(params, { Health, Query: { ...params.Query, ...args.touches } });
    if (damage) damage.Query = { ...damage.Query, ...args.hurts };
    const settings = {
      ...hostSettings(battle, args),
      ProjectileConfigDataAsset: args.asset,
      TargetEntity: targetId,
      TargetVelocity: velocityOf(battle.world.find(agents, targetId)),
      FromPoint: UP,
      ToPoint,
      Multipliers,
      InheritFromInstigator,
    };
    createHost(battle, projectileHostType, { ...settings, SpawnedProjectile: projectile.id });
    if (args.again) createHost(battle, projectileHostType, { ...settings, Delay: args.again });
  },
);

/** An archer's attack. */
export function shootArrow(battle: Battle, archer: Agent, target: Agent): void {
  createHost(battle, projectileHostType, {
    ProjectileConfigDataAsset: 'arrow',
    SpawnedProjectile: loadProjectile(battle, 'arrow', { Damage: archer.FDamage.Damage }).id,
    OwnerEntity: archer.id,
    SpawnOrigin: 'owner',
    TargetEntity: target.id,
    FromPoint: UP,
    InheritFromInstigator: true,
  });
}
