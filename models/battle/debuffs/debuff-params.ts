import * as fc from 'fast-check';
import { float, int, struct, type ValueOf } from '../../ecs/index.js';

/** Metres a second, away from the blow and upward. */
export const launchParams = struct({ Speed: float, Lift: float });
/** `Damage` in all, in `Segments` equal parts that are `Interval` seconds apart. */
export const temporalDamageParams = struct({ Damage: float, Segments: int, Interval: float });
/** `Strength` is the share of speed lost. */
export const slowParams = struct({ Strength: float, Seconds: float });

/** What a blow does beside its damage. A part that is missing, or all zeros, does nothing. */
export interface DebuffParams {
  readonly LaunchParams?: ValueOf<typeof launchParams>;
  readonly TemporalDmgParams?: ValueOf<typeof temporalDamageParams>;
  readonly SlowParams?: ValueOf<typeof slowParams>;
}

const plain = { noNullPrototype: true };

/** Generators for the members of `DebuffParams`, to offer as overrides. */
export const debuffOverrides = {
  LaunchParams: fc.record({ Speed: fc.nat(12), Lift: fc.nat(6) }, plain),
  TemporalDmgParams: fc.record(
    {
      Damage: fc.integer({ min: 1, max: 150 }),
      Segments: fc.integer({ min: 1, max: 5 }),
      Interval: fc.constantFrom(0.1, 0.5, 1),
    },
    plain,
  ),
  SlowParams: fc.record(
    { Strength: fc.constantFrom(0.3, 0.6, 1), Seconds: fc.constantFrom(0.2, 1, 4) },
    plain,
  ),
};
