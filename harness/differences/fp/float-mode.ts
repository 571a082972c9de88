import type { Difference } from '../../contract/differences.js';
import type { FloatMode } from '../../contract/float-unit.js';

// A mode as a bit set. A changed result is credited to flags in this order, lowest first.
export const EXTENDED = 1;
export const FMA = 2;
export const TOWARD_ZERO = 4;
export const DAZ = 8;
export const FTZ = 16;
export const NAN_BITS = 32;
export const LIBM = 64;

const FLAGS: readonly (readonly [number, keyof FloatMode, Difference])[] = [
  [FTZ, 'ftz', 'ftz'],
  [DAZ, 'daz', 'daz'],
  [NAN_BITS, 'nanBits', 'nan-bits'],
  [FMA, 'fma', 'fma'],
  [EXTENDED, 'extendedPrecision', 'extended-precision'],
  [TOWARD_ZERO, 'rounding', 'rounding'],
  [LIBM, 'libm', 'libm'],
];

export function flagsOf(mode: Partial<FloatMode>): number {
  return FLAGS.reduce((flags, [flag, key]) => (mode[key] ? flags | flag : flags), 0);
}

export function differencesOf(flags: number): Difference[] {
  return FLAGS.filter(([flag]) => flags & flag).map(([, , difference]) => difference);
}

/** The mode of a peer that has these differences. Those that do not concern it are ignored. */
export function floatModeOf(differences: readonly string[]): FloatMode {
  const entries = FLAGS.map(([, key, difference]) => [key, differences.includes(difference)]);
  return Object.fromEntries(entries);
}
