import type { Defect } from '../core/feature.js';
import { hashBattle } from '../core/protocol.js';
import { replace } from '../core/rule.js';

export const detectorOff: Defect = {
  name: 'detector-off',
  description: 'The hash is worked out at the start of the match, and never refreshed',
  replaces: [replace(hashBattle, (hash) => (battle) => battle.local(hash))],
};
