import type { Feature } from '../core/feature.js';
import { spawnAgent } from './commands/spawn.js';
import { TEAM_COUNT } from './queries.js';
import { UNIT_NAMES } from './units.js';

const SPACING_METRES = 4;
/** Each team starts in blocks this many agents wide, so there are fronts all over the field. */
const BLOCK_WIDTH = 4;

/** A feature that starts the match with a square of agents, one to every 16 square metres. */
export function crowd(count: number): Feature {
  const side = Math.ceil(Math.sqrt(count));
  return {
    start(battle) {
      for (let index = 0; index < count; index++) {
        const column = index % side;
        const row = Math.floor(index / side);
        spawnAgent(battle, {
          team: (Math.floor(column / BLOCK_WIDTH) + Math.floor(row / BLOCK_WIDTH)) % TEAM_COUNT,
          unit: UNIT_NAMES[(column + 2 * row) % UNIT_NAMES.length],
          x: (column - (side >> 1)) * SPACING_METRES,
          y: (row - (side >> 1)) * SPACING_METRES,
        });
      }
    },
  };
}
