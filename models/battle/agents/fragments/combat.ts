import {
  bool,
  defineFragment,
  enumeration,
  float,
  handle,
  hashed,
  initially,
  list,
  query,
  vector,
} from '../../../ecs/index.js';

export const FHealth = defineFragment('FHealth', {
  fields: {
    Current: initially(float, 100),
    Maximum: initially(float, 100),
    bLockHealth: bool,
  },
});

export const FDefence = defineFragment('FDefence', { fields: { bEnable: initially(bool, true) } });

export const FAttack = defineFragment('FAttack', { fields: { bEnable: initially(bool, true) } });

export const FAttacking = defineFragment('FAttacking', {
  fields: {
    AimTime: hashed(float),
    ATKTime: hashed(float),
    CoolTime: hashed(float),
    State: hashed(enumeration(['ready', 'aiming', 'striking', 'cooling'])),
    bAimFailed: hashed(bool),
  },
});

export const FDamage = defineFragment('FDamage', { fields: { Damage: float, Query: query } });

export const FBeingHit = defineFragment('FBeingHit', {
  fields: {
    GlowTime: float,
    JiggleTime: float,
    AnimTime: float,
    HealthBarTimer: float,
    GlowCooldownTimer: float,
    AnimCooldownTimer: float,
  },
});

export const FDebuff = defineFragment('FDebuff', { fields: { bEnable: initially(bool, true) } });

export const FDebuffing = defineFragment('FDebuffing', {
  fields: {
    TemporalDmgCausers: list(handle, 4),
    SlowCausers: list(handle, 4),
    CombinedSlowMult: initially(float, 1),
  },
});

export const FAppear = defineFragment('FAppear', { fields: { bEnable: initially(bool, true) } });

export const FAppearing = defineFragment('FAppearing', {
  fields: {
    bInitialized: bool,
    bStarted: bool,
    Time: float,
    AnimTime: float,
    DissolveTime: float,
  },
});

export const FDeath = defineFragment('FDeath', { fields: { bEnable: initially(bool, true) } });

export const FDying = defineFragment('FDying', {
  fields: {
    bInitialized: bool,
    bIsSuicide: bool,
    Duration: float,
    Time: float,
    DeathDissolveTime: float,
    DeathAnimTime: float,
    Instigator: handle,
    HitDirection: vector,
    DisableCollisionWithAgentTimer: float,
  },
});
