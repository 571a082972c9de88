import type { FloatFold } from '../../ecs/fold.js';
import { hashWorld } from '../../ecs/index.js';
import type { Defect } from '../core/feature.js';
import { hashBattle } from '../core/protocol.js';
import { replace } from '../core/rule.js';

const keepBits: FloatFold = () => {};

export const rawFloatHash: Defect = {
  name: 'raw-float-hash',
  description: 'The hash skips the float fold, so a decaying tilt differs under flush-to-zero',
  replaces: [
    replace(hashBattle, () => (battle) => hashWorld(battle.world, battle.profile, keepBits)),
  ],
};
