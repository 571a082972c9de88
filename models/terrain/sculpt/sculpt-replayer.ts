import type { FloatArithmetic } from '../../../harness/contract/index.js';
import { encode } from '../bytes/codec.js';
import { hashBytes } from '../bytes/hash-bytes.js';
import { type BodyOf, type Checkpoint, recordBody } from '../log/record.js';
import { NO_MASK } from '../world/brush-mask.js';
import type { CellBounds } from '../world/grid.js';
import { TerrainWorld, type WorldData } from '../world/terrain-world.js';
import { brushChanges } from './brush.js';
import { writeOutsideKeepOut } from './keep-out-guard.js';
import type { SculptLimits } from './limits.js';
import { cellsUnder, type Operations } from './operation.js';

export type SculptRecord = BodyOf<'step' | 'strokeEnd' | 'patch' | 'operation'>;

type DropReason =
  | 'unknown-stroke'
  | 'wrong-step-number'
  | 'outside-limits'
  | 'outside-world'
  | 'unknown-operation'
  | 'unreadable-settings';

/** Only `applied` changes anything. The caller publishes its tiles. */
export type SculptOutcome =
  | { status: 'applied'; tiles: number[]; clipped: boolean }
  | { status: 'pending' | 'unknown-mask' }
  | { status: 'dropped'; reason: DropReason };

export interface ReplayerData {
  world: WorldData;
  limits: SculptLimits;
  /** A running hash of the applied records. It tells history, so no world can recompute it. */
  digest: bigint;
}

/** Executes sculpt records, in the same way on the authority and on every replica. */
export class SculptReplayer {
  readonly world: TerrainWorld;

  constructor(
    readonly data: ReplayerData,
    private readonly f32: FloatArithmetic,
    private readonly operations: Operations = {},
  ) {
    this.world = new TerrainWorld(data.world);
  }

  apply(record: SculptRecord): SculptOutcome {
    const outcome = this.execute(record);
    if (outcome.status === 'applied') {
      this.data.digest = hashBytes(encode(recordBody, record), this.data.digest);
    }
    return outcome;
  }

  /** What a checkpoint would say now. */
  checkpoint(): Checkpoint {
    return {
      syncHash: this.world.syncHash(),
      sculptDigest: this.data.digest,
      nextFeatureId: this.world.stack.data.nextId,
    };
  }

  private execute(record: SculptRecord): SculptOutcome {
    if (record.kind === 'step') return this.step(record);
    if (record.kind === 'patch') return this.patch(record);
    if (record.kind === 'operation') return this.operate(record);
    if (!this.world.strokes.close(record)) return dropped('unknown-stroke');
    return { status: 'applied', tiles: [], clipped: false };
  }

  private step(step: BodyOf<'step'>): SculptOutcome {
    const { world } = this;
    const { limits } = this.data;
    const open = world.strokes.get(step);
    if (step.step !== (open?.steps ?? 0)) {
      return dropped(open ? 'wrong-step-number' : 'unknown-stroke');
    }
    const isWithinLimits =
      step.step < limits.strokeStepsMax &&
      step.radiusMm <= limits.radiusMaxMm &&
      step.strength <= limits.strengthMax;
    if (!isWithinLimits) return dropped('outside-limits');
    if (!world.grid.containsPoint(step)) return dropped('outside-world');
    const mask = world.data.masks.get(step.maskHash);
    if (!mask && step.maskHash !== NO_MASK) return { status: 'unknown-mask' };

    const bounds = world.grid.boundsAround(step);
    const tiles = world.grid.tilesIn(bounds);
    if (!world.pages.demand(tiles)) return { status: 'pending' };
    const changes = brushChanges(world, this.f32, step, mask);
    const { clipped } = writeOutsideKeepOut(world, changes, limits.keepOutMarginMm);
    world.strokes.extend(step, bounds, tiles);
    return { status: 'applied', tiles, clipped };
  }

  private patch({ x, y, width, codes }: BodyOf<'patch'>): SculptOutcome {
    const { world } = this;
    const { limits } = this.data;
    const height = codes.length / width;
    const isRectangle = Number.isInteger(height) && height > 0;
    if (!isRectangle || codes.length > limits.patchCellsMax) return dropped('outside-limits');
    const bounds: CellBounds = { minX: x, minY: y, maxX: x + width - 1, maxY: y + height - 1 };
    if (bounds.maxX >= world.grid.cellsX || bounds.maxY >= world.grid.cellsY) {
      return dropped('outside-world');
    }

    const tiles = world.grid.tilesIn(bounds);
    if (!world.pages.demand(tiles)) return { status: 'pending' };
    const changes = codes.map((code, index) => ({
      x: x + (index % width),
      y: y + Math.floor(index / width),
      code,
    }));
    const { clipped } = writeOutsideKeepOut(world, changes, limits.keepOutMarginMm);
    return { status: 'applied', tiles, clipped };
  }

  private operate(record: BodyOf<'operation'>): SculptOutcome {
    const { world, operations } = this;
    const { limits } = this.data;
    if (!Object.hasOwn(operations, record.name)) return dropped('unknown-operation');
    if (record.radiusMm > limits.radiusMaxMm) return dropped('outside-limits');
    if (!world.grid.containsPoint(record)) return dropped('outside-world');
    let settings: unknown;
    try {
      settings = JSON.parse(record.settings);
    } catch {
      return dropped('unreadable-settings');
    }

    const tiles = world.grid.tilesIn(world.grid.boundsAround(record));
    if (!world.pages.demand(tiles)) return { status: 'pending' };
    const changes = cellsUnder(world, this.f32, record).map((cell) => {
      const code = operations[record.name].codeFor(cell, settings);
      if (Number.isFinite(code)) return { x: cell.x, y: cell.y, code: Math.trunc(code) };
      throw new RangeError(`The operation "${record.name}" gave ${code} as a cell's code.`);
    });
    const { clipped } = writeOutsideKeepOut(world, changes, limits.keepOutMarginMm);
    return { status: 'applied', tiles, clipped };
  }
}

function dropped(reason: DropReason): SculptOutcome {
  return { status: 'dropped', reason };
}
