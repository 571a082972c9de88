import * as fc from 'fast-check';
import { type CommandOf, fresh, ref } from '../../../harness/subject/index.js';
import { BRUSHES } from '../sculpt/brush.js';
import { limits, pace, pageTiles } from './setup.js';

const author = fc.integer({ min: 0, max: 2 });
const code = fc.integer({ min: -0x8000, max: 0x7fff });

/** Wraps around the world. Half metres make ties with cells, tile edges and margins. */
const coordinateMm = fc.oneof(fc.nat(31_999), fc.constantFrom(0, 4000, 7500, 8000, 12_000, 16_000));
const offsetMm = fc.integer({ min: -4000, max: 4000 });

const footprint = {
  xMm: coordinateMm,
  yMm: coordinateMm,
  radiusMm: fc.nat(4000),
  isProtected: fc.boolean(),
};

/** Every peer gets every command, and acts on those for its role. */
export const commands = {
  // For the authority.
  beginStroke: fc.record({
    id: fresh('stroke'),
    author,
    brush: fc.constantFrom(...BRUSHES),
    xMm: coordinateMm,
    yMm: coordinateMm,
    radiusMm: fc.integer({ min: 500, max: 5200 }),
    strength: fc.integer({ min: 1, max: 4100 }),
    level: code,
    /** Counts round the masks announced so far. */
    mask: fc.option(fc.nat(3), { freq: 2 }),
  }),
  dragStroke: fc.record({
    id: ref('stroke'),
    dxMm: offsetMm,
    dyMm: offsetMm,
    steps: fc.integer({ min: 1, max: 5 }),
  }),
  endStroke: fc.record({ id: ref('stroke') }),
  patch: fc.record({
    author,
    xMm: coordinateMm,
    yMm: coordinateMm,
    width: fc.integer({ min: 1, max: 4 }),
    height: fc.integer({ min: 1, max: 4 }),
    code,
  }),
  addFeature: fc.record({
    id: fresh('feature'),
    ...footprint,
    /** Ids that the editor took for drafts and never used. */
    abandonedIds: fc.nat(2),
  }),
  changeFeature: fc.record({ id: ref('feature'), ...footprint }),
  moveFeature: fc.record({ id: ref('feature'), toIndex: fc.nat(3) }),
  removeFeature: fc.record({ id: ref('feature') }),
  /** There are few masks, so that some are announced twice. */
  announceMask: fc.record({ pattern: fc.nat(3) }),
  checkpoint: fc.record({}),
  reset: fc.record({ seed: fc.nat(3), limits }),

  // For the replica.
  join: fc.record({ limits, pageTiles, useCache: fc.boolean() }),
  pace: fc.record(pace),
  evictPages: fc.record({}),
};

export type TerrainCommand = CommandOf<typeof commands>;
export type ArgsOf<Type extends TerrainCommand['type']> = Extract<
  TerrainCommand,
  { type: Type }
>['args'];
