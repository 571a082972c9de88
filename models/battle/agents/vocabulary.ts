import { enumeration, type ValueOf } from '../../ecs/index.js';

export const BEHAVIORS = [
  'idle',
  'appear',
  'sleep',
  'patrol',
  'move',
  'chase',
  'attack',
  'reinforce',
  'return',
  'gather',
  'die',
] as const;
export const behavior = enumeration(BEHAVIORS);
export type Behavior = ValueOf<typeof behavior>;

export const DAMAGE_TYPES = ['normal', 'fire', 'ice', 'poison'] as const;
export const damageType = enumeration(DAMAGE_TYPES);
export type DamageType = ValueOf<typeof damageType>;

export const animation = enumeration([
  'none',
  'idle',
  'move',
  'fall',
  'appear',
  'attack',
  'hit',
  'death',
  'montage',
]);

/** By player id. Locales disagree on their order. */
export const PLAYER_NAMES = ['Chloé', 'Åsa', 'Eva', 'Örn'] as const;

/** The paths of the map's flow fields. The empty one is none. */
export const FLOW_FIELDS = ['', 'inward', 'eastward', 'whirl'] as const;
