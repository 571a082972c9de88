import { defineKind } from '../../ecs/index.js';
import { LIFECYCLE_TAGS } from '../agents/markers.js';
import { FSlowDebuff, FTemporalDmgDebuff } from './fragments.js';

export const debuffs = defineKind({
  name: 'debuffs',
  fragments: [],
  variants: [{ of: [FSlowDebuff, FTemporalDmgDebuff], required: true }],
  markers: LIFECYCLE_TAGS,
  hash: { debuff: [FSlowDebuff, FTemporalDmgDebuff] },
});
