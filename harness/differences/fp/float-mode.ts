import type { Difference } from '../../contract/differences.js';
import type { FloatMode } from '../../contract/float-unit.js';

/** The mode of a peer that has these differences. Those that do not concern it are ignored. */
export function floatModeOf(differences: readonly Difference[]): FloatMode {
  return {
    ftz: differences.includes('ftz'),
    daz: differences.includes('daz'),
    nanBits: differences.includes('nan-bits'),
    fma: differences.includes('fma'),
    extendedPrecision: differences.includes('extended-precision'),
    rounding: differences.includes('rounding'),
    libm: differences.includes('libm'),
  };
}
