import { defineTerrain } from './define-terrain.js';

export default defineTerrain();
