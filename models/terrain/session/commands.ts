import * as fc from 'fast-check';
import { type CommandOf, fresh, ref } from '../../../harness/contract/index.js';
import { BRUSHES } from '../sculpt/brush.js';
import type { Operations } from '../sculpt/operation.js';
import type { Circle } from '../world/grid.js';
import { limits, pace, pageTiles } from './setup.js';

const author = fc.integer({ min: 0, max: 2 });
const code = fc.integer({ min: -0x8000, max: 0x7fff });

/** Editors snap to round numbers, and those make ties: with cells, margins and float roundings. */
function snappedOrFree(min: number, max: number, snapped: number[]): fc.Arbitrary<number> {
  return fc.oneof(fc.constantFrom(...snapped), fc.integer({ min, max }));
}

/** Wraps around the world. */
const coordinateMm = snappedOrFree(0, 31_999, [0, 3000, 6000, 8000, 9000, 12_000]);
const offsetMm = snappedOrFree(-4000, 4000, [0, 3000, -3000]);
const radiusMm = snappedOrFree(500, 5200, [2500, 3000, 5000]);
const drag = { dxMm: offsetMm, dyMm: offsetMm };

const footprint = {
  xMm: coordinateMm,
  yMm: coordinateMm,
  radiusMm: fc.nat(4000),
  isProtected: fc.constantFrom(false, true, true),
};

const edits = {
  beginStroke: fc.record({
    id: fresh('stroke'),
    author,
    brush: fc.constantFrom(...BRUSHES),
    xMm: coordinateMm,
    yMm: coordinateMm,
    radiusMm,
    strength: snappedOrFree(1, 20_500, [1000, 10_000, 16_000]),
    level: code,
    /** A pattern, which the author announces first. There are few, so they recur. */
    mask: fc.option(fc.nat(3), { freq: 2 }),
    ...drag,
    furtherSteps: fc.nat(4),
  }),
  dragStroke: fc.record({
    id: ref('stroke'),
    ...drag,
    steps: fc.nat(5),
    ends: fc.boolean(),
  }),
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
    /** Whether the same record adds a copy and takes it away again, which burns the next id. */
    undoesCopy: fc.boolean(),
  }),
  editFeature: fc.record({
    id: ref('feature'),
    edit: fc.oneof(
      fc.record({ kind: fc.constant('remove') }),
      fc.record({ kind: fc.constant('move'), toIndex: fc.nat(3) }),
      fc.record({ kind: fc.constant('change'), ...footprint }),
    ),
  }),
  checkpoint: fc.record({}),
  reset: fc.record({ seed: fc.nat(3), limits }),
};

export const EDIT_TYPES = Object.keys(edits);

/** Edits are for the authority, and the rest for a replica. A peer ignores those of the other role. */
export const commands = {
  ...edits,
  join: fc.record({ limits, pageTiles, useCache: fc.boolean() }),
  pace: fc.record({ ...pace, evictsPages: fc.boolean() }),
};

const circle = { xMm: coordinateMm, yMm: coordinateMm, radiusMm };

export type OperationArgs = Circle & { settings: unknown };

/** A command for each added operation. */
export function operationCommands(operations: Operations): object {
  const entries = Object.entries(operations).map(([name, { settings }]) => {
    if (Object.hasOwn(commands, name)) {
      throw new TypeError(`The terrain has a command "${name}" already. Rename the operation.`);
    }
    return [name, fc.record({ ...circle, settings })];
  });
  return Object.fromEntries(entries);
}

export type TerrainCommand = CommandOf<typeof commands>;
export type ArgsOf<Type extends TerrainCommand['type']> = Extract<
  TerrainCommand,
  { type: Type }
>['args'];
