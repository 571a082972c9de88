import type { FloatFold } from '../../ecs/fold.js';
import { hashWorld } from '../../ecs/index.js';
import type { Defect } from '../core/feature.js';
import { hashBattle } from '../core/protocol.js';
import { replace } from '../core/rule.js';

const copyBits: FloatFold = (record, { f32, f64, words }) => {
  for (let pair = 0; pair < f32.length; pair += 2) words[f32[pair + 1]] = record[f32[pair]];
  for (let pair = 0; pair < f64.length; pair += 2) {
    words[f64[pair + 1]] = record[f64[pair]];
    words[f64[pair + 1] + 1] = record[f64[pair] + 1];
  }
};

export const rawFloatHash: Defect = {
  name: 'raw-float-hash',
  description: 'The hash skips the float fold, so a decaying tilt differs under flush-to-zero',
  replaces: [
    replace(hashBattle, () => (battle) => hashWorld(battle.world, battle.profile, copyBits)),
  ],
};
