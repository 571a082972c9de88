import type { FloatArithmetic } from '../../../harness/contract/index.js';
import type { PartType, WorldPart } from '../../ecs/index.js';
import { Refusal } from '../../terrain/bytes/refusal.js';
import { loadSave, writeSave } from '../../terrain/save/save.js';
import { brushChanges, type Dab } from '../../terrain/sculpt/brush.js';
import { TILE_CELLS, TILE_EDGE, type WorldSettings } from '../../terrain/world/grid.js';
import { TerrainWorld } from '../../terrain/world/terrain-world.js';
import { clamp } from '../maths/vectors.js';

const TILES = 4;
const CELL_MM = 1000;
const SETTINGS: WorldSettings = { tilesX: TILES, tilesY: TILES, cellSizeMm: CELL_MM };
const LAST_CELL = TILES * TILE_EDGE - 1;
/** The battle's origin is in the middle of the terrain. */
const ORIGIN_MM = (TILES * TILE_EDGE * CELL_MM) / 2;

/**
 * The terrain under a battle, in whole millimetres from the battle's origin. A code is a height in
 * millimetres. Every peer sculpts its own copy in lockstep, so there is no log and no paging.
 */
export class Battlefield implements WorldPart {
  constructor(private readonly terrain: TerrainWorld) {}

  /** Blends the four cells around the point, exactly. Beyond the edge, the edge's height goes on. */
  heightNm(xMm: number, yMm: number): number {
    const { grid, ground } = this.terrain;
    const { codes } = ground.data;
    const acrossMm = clamp(xMm + ORIGIN_MM, 0, LAST_CELL * CELL_MM);
    const alongMm = clamp(yMm + ORIGIN_MM, 0, LAST_CELL * CELL_MM);
    const x = Math.min(Math.floor(acrossMm / CELL_MM), LAST_CELL - 1);
    const y = Math.min(Math.floor(alongMm / CELL_MM), LAST_CELL - 1);
    const pastX = acrossMm - x * CELL_MM;
    const near = blend(codes[grid.indexOf(x, y)], codes[grid.indexOf(x + 1, y)], pastX);
    const far = blend(codes[grid.indexOf(x, y + 1)], codes[grid.indexOf(x + 1, y + 1)], pastX);
    return blend(near, far, alongMm - y * CELL_MM);
  }

  /** Returns whether the brush moved any ground. */
  sculpt(f32: FloatArithmetic, dab: Dab): boolean {
    const shifted = { ...dab, xMm: dab.xMm + ORIGIN_MM, yMm: dab.yMm + ORIGIN_MM };
    const changes = brushChanges(this.terrain, f32, shifted);
    for (const { x, y, code } of changes) this.terrain.setCode(x, y, code);
    return changes.length > 0;
  }

  hash(): bigint {
    return this.terrain.ground.hash();
  }

  state(): unknown {
    return { codes: this.terrain.ground.data.codes };
  }

  stateBytes(): readonly ArrayBufferView[] {
    return [this.terrain.ground.data.codes];
  }

  save(): Uint8Array {
    return writeSave(this.terrain, 0).bytes;
  }
}

/** A thousand times the value that lies `pastMm` into a cell. */
function blend(from: number, to: number, pastMm: number): number {
  return from * (CELL_MM - pastMm) + to * pastMm;
}

/** It starts level, so a shrunk case has a hill or a crater in it only if the failure needs one. */
export const battlefield: PartType<Battlefield> = {
  name: 'ground',
  create: () =>
    new Battlefield(TerrainWorld.create(SETTINGS, new Int16Array(TILES * TILES * TILE_CELLS))),
  load(bytes) {
    const { world } = loadSave(bytes);
    const { tilesX, tilesY, cellSizeMm } = world.data.settings;
    if (tilesX !== TILES || tilesY !== TILES || cellSizeMm !== CELL_MM) {
      throw new Refusal('malformed', `a battlefield has ${TILES} × ${TILES} tiles of 1 m cells`);
    }
    return new Battlefield(world);
  },
};
