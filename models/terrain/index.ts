// The public `lockcheck/terrain`.
export { defineTerrain, type TerrainOptions } from './define-terrain.js';
export { type Cell, type Operation, operation } from './sculpt/operation.js';
