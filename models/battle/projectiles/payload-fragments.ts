import { bool, defineFragment, float, initially, query, vector } from '../../ecs/index.js';
import { damageType } from '../agents/vocabulary.js';
import { launchParams, slowParams, temporalDamageParams } from '../debuffs/debuff-params.js';

export const FDamage_Point = defineFragment('FDamage_Point', {
  group: 'projectile',
  fields: {
    DmgType: damageType,
    Damage: float,
    PercentDmg: float,
    CritDmgMult: initially(float, 1),
    CritProbability: float,
    Query: query,
  },
});

export const FDamage_Radial = defineFragment('FDamage_Radial', {
  group: 'projectile',
  fields: {
    DmgType: damageType,
    Damage: float,
    PercentDmg: float,
    CritDmgMult: initially(float, 1),
    CritProbability: float,
    DmgRadius: float,
    bUseFalloff: bool,
    bCheckObstacle: bool,
    Query: query,
  },
});

export const FDamage_Beam = defineFragment('FDamage_Beam', {
  group: 'projectile',
  fields: {
    DmgType: damageType,
    Damage: float,
    PercentDmg: float,
    CritDmgMult: initially(float, 1),
    CritProbability: float,
    DmgRadius: float,
    BeamLength: float,
    BeamRelativeLocation: vector,
    BeamRelativeRotation: vector,
    bRotationFollowProjectile: bool,
    bUseFalloff: bool,
    bCheckObstacle: bool,
    Query: query,
  },
});

export const FDebuff_Point = defineFragment('FDebuff_Point', {
  group: 'projectile',
  fields: {
    bEnable: initially(bool, true),
    LaunchParams: launchParams,
    TemporalDmgParams: temporalDamageParams,
    SlowParams: slowParams,
  },
});

export const FDebuff_Radial = defineFragment('FDebuff_Radial', {
  group: 'projectile',
  fields: {
    bEnable: initially(bool, true),
    bUseFalloff: bool,
    LaunchParams: launchParams,
    TemporalDmgParams: temporalDamageParams,
    SlowParams: slowParams,
  },
});

export const FDebuff_Beam = defineFragment('FDebuff_Beam', {
  group: 'projectile',
  fields: {
    bEnable: initially(bool, true),
    bUseFalloff: bool,
    LaunchParams: launchParams,
    TemporalDmgParams: temporalDamageParams,
    SlowParams: slowParams,
  },
});
