import * as fc from 'fast-check';
import { BRUSHES } from '../../terrain/sculpt/brush.js';
import { coordinate, point } from '../core/arguments.js';
import { command, type Feature } from '../core/feature.js';
import { replace } from '../core/rule.js';
import { digCrater, groundHeight } from '../core/surroundings.js';
import { battlefield } from './battlefield.js';
import { digTerrain, sculptAt, terrainHeight } from './terrain-rules.js';

const sculpt = command(
  fc.record({
    x: coordinate,
    y: coordinate,
    brush: fc.constantFrom(...BRUSHES),
    radiusMm: fc.integer({ min: 1000, max: 12_000 }),
    strength: fc.integer({ min: 1, max: 3000 }),
  }),
  (battle, { x, y, ...brush }) => sculptAt(battle, { x, y }, brush),
);

/** The least that can go wrong with the ground: one cell, one millimetre lower. */
const dentGround = command(point, (battle, at) =>
  sculptAt(battle, at, { brush: 'lower', radiusMm: 1, strength: 1 }),
);

export const groundFeature: Feature = {
  parts: [battlefield],
  replaces: [replace(groundHeight, () => terrainHeight), replace(digCrater, () => digTerrain)],
  commands: { sculpt },
  faults: { dentGround },
  probes: ['crater-dug'],
};
