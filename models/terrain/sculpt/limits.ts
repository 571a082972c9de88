import { struct, u16, u32, type ValueOf } from '../bytes/codec.js';

export const sculptLimits = struct({
  keepOutMarginMm: u32,
  radiusMaxMm: u32,
  strengthMax: u16,
  strokeStepsMax: u16,
  patchCellsMax: u32,
});
export type SculptLimits = ValueOf<typeof sculptLimits>;

export const DEFAULT_LIMITS: Readonly<SculptLimits> = {
  keepOutMarginMm: 1000,
  radiusMaxMm: 5000,
  strengthMax: 2000,
  strokeStepsMax: 24,
  patchCellsMax: 30,
};
