import type { Difference } from '../../contract/differences.js';
import type { FloatMode, FloatUnit } from '../../contract/float-unit.js';
import { EmulatedArithmetic } from './emulated-arithmetic.js';
import { differencesOf, flagsOf, floatModeOf } from './float-mode.js';

interface ObservedFloatUnit extends FloatUnit {
  /** The differences that changed some result since the last call. */
  takeEffects(): Difference[];
}

/** A floating-point unit. Whatever the mode leaves out is off. */
export function createFloatUnit(mode: Partial<FloatMode>): ObservedFloatUnit {
  const flags = flagsOf(mode);
  const f32 = new EmulatedArithmetic(true, flags);
  const f64 = new EmulatedArithmetic(false, flags);
  return {
    mode: floatModeOf(differencesOf(flags)),
    f32,
    f64,
    takeEffects() {
      const effects = differencesOf(f32.effects | f64.effects);
      f32.effects = 0;
      f64.effects = 0;
      return effects;
    },
  };
}
