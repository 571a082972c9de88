import type { Fragment, View } from '../../ecs/index.js';
import { FORWARD } from '../maths/vectors.js';
import {
  FProjectileMoving_Ballistic,
  FProjectileMoving_Interped,
  FProjectileMoving_Tracking,
  type PROJECTILE_ASSET_NAMES,
} from './fragments.js';
import {
  FDamage_Beam,
  FDamage_Point,
  FDamage_Radial,
  FDebuff_Beam,
  FDebuff_Point,
  FDebuff_Radial,
} from './payload-fragments.js';

export type ProjectileAssetName = (typeof PROJECTILE_ASSET_NAMES)[number];

/** Settings for a damage and a debuff fragment. Each takes those that it has a field for. */
export type Payload = Partial<Omit<View<typeof FDamage_Beam>, 'Query'> & View<typeof FDebuff_Beam>>;

interface ProjectileAsset {
  /** With no movement among them, it stays where its host is. */
  readonly variants: readonly Fragment[];
  readonly LifeSpan: number;
  /** How many bodies it takes to stop it. */
  readonly Health: number;
  readonly payload: Payload;
}

const CHILL = { Strength: 0.5, Seconds: 1 };
const BURN = { Damage: 12, Segments: 2, Interval: 0.4 };
const BEAM = { DmgRadius: 1.5, BeamLength: 16, bRotationFollowProjectile: true };

export const PROJECTILE_ASSETS: Readonly<Record<ProjectileAssetName, ProjectileAsset>> = {
  arrow: {
    variants: [FProjectileMoving_Interped, FDamage_Point, FDebuff_Point],
    LifeSpan: 3,
    Health: 1,
    payload: { Damage: 24, CritDmgMult: 1.5, CritProbability: 0.25 },
  },
  shell: {
    variants: [FProjectileMoving_Ballistic, FDamage_Radial, FDebuff_Radial],
    LifeSpan: 4,
    Health: 1,
    payload: {
      Damage: 50,
      DmgRadius: 3,
      bUseFalloff: true,
      bCheckObstacle: true,
      LaunchParams: { Speed: 6, Lift: 3 },
    },
  },
  dart: {
    variants: [FProjectileMoving_Tracking, FDamage_Point, FDebuff_Point],
    LifeSpan: 3,
    Health: 1,
    payload: {
      DmgType: 'poison',
      Damage: 8,
      PercentDmg: 0.1,
      TemporalDmgParams: BURN,
      SlowParams: CHILL,
    },
  },
  mine: {
    variants: [FDamage_Radial, FDebuff_Radial],
    LifeSpan: 2,
    Health: 1,
    payload: {
      Damage: 30,
      PercentDmg: 0.2,
      DmgRadius: 4,
      bUseFalloff: true,
      LaunchParams: { Speed: 3, Lift: 5 },
    },
  },
  laser: {
    variants: [FDamage_Beam, FDebuff_Beam],
    LifeSpan: 2,
    Health: 8,
    payload: {
      ...BEAM,
      DmgType: 'fire',
      Damage: 10,
      BeamRelativeLocation: FORWARD,
      bCheckObstacle: true,
      TemporalDmgParams: BURN,
    },
  },
  fireball: {
    variants: [FProjectileMoving_Interped, FDamage_Radial, FDebuff_Radial],
    LifeSpan: 3,
    Health: 1,
    payload: {
      DmgType: 'fire',
      Damage: 20,
      CritDmgMult: 2,
      CritProbability: 0.5,
      DmgRadius: 2,
      TemporalDmgParams: BURN,
    },
  },
  bolt: {
    variants: [FProjectileMoving_Ballistic, FDamage_Point],
    LifeSpan: 4,
    Health: 3,
    payload: { Damage: 40 },
  },
  drone: {
    variants: [FProjectileMoving_Tracking, FDamage_Beam, FDebuff_Beam],
    LifeSpan: 2,
    Health: 2,
    payload: {
      ...BEAM,
      DmgType: 'ice',
      Damage: 8,
      CritDmgMult: 3,
      CritProbability: 0.2,
      bUseFalloff: true,
      LaunchParams: { Speed: 2, Lift: 0 },
      SlowParams: CHILL,
    },
  },
};
