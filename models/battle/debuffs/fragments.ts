import { bool, defineFragment, float, handle, hashed, int } from '../../ecs/index.js';
import { damageType } from '../agents/vocabulary.js';

export const FSlowDebuff = defineFragment('FSlowDebuff', {
  group: 'debuff',
  fields: {
    SlowTarget: handle,
    SlowTimeout: hashed(float),
    SlowStrength: hashed(float),
    DmgType: hashed(damageType),
    bJustSpawned: bool,
    UniqueID: int,
  },
  hashOrder: ['SlowStrength', 'SlowTimeout', 'DmgType'],
});

export const FTemporalDmgDebuff = defineFragment('FTemporalDmgDebuff', {
  group: 'debuff',
  fields: {
    TemporalDmgInstigator: handle,
    TemporalDmgTarget: handle,
    TotalTemporalDmg: hashed(float),
    RemainingTemporalDmg: hashed(float),
    CurrentSegment: hashed(int),
    TemporalDmgSegment: hashed(int),
    TemporalDmgTimeout: hashed(float),
    TemporalDmgInterval: hashed(float),
    DmgType: hashed(damageType),
    bJustSpawned: bool,
    UniqueID: int,
  },
  hashOrder: [
    'RemainingTemporalDmg',
    'TotalTemporalDmg',
    'CurrentSegment',
    'TemporalDmgSegment',
    'TemporalDmgInterval',
    'TemporalDmgTimeout',
    'DmgType',
  ],
});
