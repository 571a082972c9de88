import * as fc from 'fast-check';
import type { LocalSettings } from '../replica/shell-data.js';
import type { SculptLimits } from '../sculpt/limits.js';
import type { WorldSettings } from '../world/grid.js';

export interface Setup {
  world: WorldSettings;
  /** The authority's. */
  limits: SculptLimits;
  replica: LocalSettings;
}

/** The commands reach a little beyond each limit, so the authority has edits to refuse. */
export const limits: fc.Arbitrary<SculptLimits> = fc.record({
  keepOutMarginMm: fc.integer({ min: 0, max: 4000 }),
  radiusMaxMm: fc.constantFrom(5000, 3500),
  strengthMax: fc.constantFrom(20_000, 16_000),
  strokeStepsMax: fc.constantFrom(24, 6),
  patchCellsMax: fc.constantFrom(12, 6),
});

export const pageTiles = fc.constantFrom(0, 1, 1, 2);

export const pace = {
  recordsPerTick: fc.constantFrom(1000, 1, 2, 5),
  pageDelayTicks: fc.integer({ min: 0, max: 6 }),
};

const localSettings: fc.Arbitrary<LocalSettings> = fc.record({ limits, pageTiles, ...pace });

/** Small worlds, so that strokes, patches and features keep meeting. */
export const setup: fc.Arbitrary<Setup> = fc.record({
  world: fc.record({
    tilesX: fc.integer({ min: 2, max: 4 }),
    tilesY: fc.integer({ min: 1, max: 3 }),
    cellSizeMm: fc.constantFrom(1000, 750),
  }),
  limits,
  replica: localSettings,
});
