import type { Feature } from '../core/feature.js';
import { runDamageOverTime } from './damage-over-time.js';
import { debuffs } from './kind.js';
import { runSlows } from './slows.js';

export const debuffsFeature: Feature = {
  kinds: [debuffs],
  systems: { prepare: { runSlows, runDamageOverTime } },
  probes: ['agent-slowed', 'damage-over-time'],
};
