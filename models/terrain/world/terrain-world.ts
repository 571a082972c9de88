import { encode, struct, u32, u64 } from '../bytes/codec.js';
import { hashBytes } from '../bytes/hash-bytes.js';
import type { MaskRegistry } from './brush-mask.js';
import {
  type FeatureOp,
  type FeatureOpsResult,
  FeatureStack,
  type FeatureStackData,
} from './feature-stack.js';
import { Grid, sortedTiles, type WorldSettings, worldSettings } from './grid.js';
import { Ground, type GroundData } from './ground.js';
import { type OpenStroke, OpenStrokes } from './open-strokes.js';
import { Pages, type PagesData } from './pages.js';

/** One change notification, for consumers such as navigation. Local, and in no hash. */
interface JournalEntry {
  seq: number;
  tiles: number[];
}

/** All of a world, as structured-cloneable data. */
export interface WorldData {
  settings: WorldSettings;
  ground: GroundData;
  pages: PagesData;
  stack: FeatureStackData;
  masks: MaskRegistry;
  strokes: Map<number, OpenStroke>;
  journal: JournalEntry[];
  recordSeq: number;
}

const stateHashInput = struct({ settings: worldSettings, nextFeatureId: u32 });

export class TerrainWorld {
  readonly grid: Grid;
  readonly ground: Ground;
  readonly pages: Pages;
  readonly stack: FeatureStack;
  readonly strokes: OpenStrokes;

  constructor(readonly data: WorldData) {
    this.grid = new Grid(data.settings);
    this.ground = new Ground(data.ground);
    this.pages = new Pages(this.grid, data.pages);
    this.stack = new FeatureStack(data.stack);
    this.strokes = new OpenStrokes(data.strokes);
  }

  /** A world without features, all of it loaded. It takes over `codes`. */
  static create(settings: WorldSettings, codes: Int16Array, pageTiles = 0): TerrainWorld {
    return new TerrainWorld({
      settings,
      ground: Ground.dataFor(codes),
      pages: { pageTiles, absent: new Set(), loading: new Map() },
      stack: { features: [], nextId: 1 },
      masks: new Map(),
      strokes: new Map(),
      journal: [],
      recordSeq: 0,
    });
  }

  codeAt(x: number, y: number): number {
    return this.data.ground.codes[this.loadedIndexOf(x, y)];
  }

  setCode(x: number, y: number, code: number): void {
    this.ground.setCode(this.loadedIndexOf(x, y), code);
  }

  /** Sets the log position that journal entries bear. */
  setRecordSeq(seq: number): void {
    this.data.recordSeq = seq;
  }

  publish(tiles: Iterable<number>): void {
    this.data.journal.push({ seq: this.data.recordSeq, tiles: sortedTiles(tiles) });
  }

  applyFeatureOps(ops: readonly FeatureOp[]): FeatureOpsResult {
    const result = this.stack.apply(ops);
    if (result.accepted) this.publish(this.grid.tilesUnder(result.footprints));
    return result;
  }

  /** Covers the codes and the ordered stack, and nothing of how they came about. */
  syncHash(): bigint {
    return hashBytes(encode(u64, this.ground.hash()), this.stack.hash());
  }

  /** Covers all that a save holds, whatever the order of its codes. */
  stateHash(): bigint {
    const { settings, stack } = this.data;
    const bytes = encode(stateHashInput, { settings, nextFeatureId: stack.nextId });
    return hashBytes(bytes, this.syncHash());
  }

  private loadedIndexOf(x: number, y: number): number {
    if (!this.pages.isLoaded(this.grid.tileOf(x, y))) {
      throw new Error(`The page of cell (${x}, ${y}) is not loaded`);
    }
    return this.grid.indexOf(x, y);
  }
}
