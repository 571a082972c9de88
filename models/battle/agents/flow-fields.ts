import type { Vector } from '../../ecs/index.js';
import type { Battle } from '../core/battle.js';
import { FORWARD, ZERO } from '../maths/vectors.js';
import type { FLOW_FIELDS } from './vocabulary.js';

export type FlowField = (typeof FLOW_FIELDS)[number];

/** Where the eastward field ends. */
const EAST_COLUMN = 8;

/** The column and row of the cell, two metres square, that holds a point. */
export function flowCellOf({ x, y }: Vector): Vector {
  return { x: Math.round(x / 2), y: Math.round(y / 2), z: 0 };
}

/** The level unit vector of a flow field at a point, or `ZERO` where the field ends. */
export function flowDirection({ maths }: Battle, field: FlowField, location: Vector): Vector {
  const cell = flowCellOf(location);
  switch (field) {
    case 'inward':
      return maths.bearing(cell, ZERO);
    case 'eastward':
      return cell.x < EAST_COLUMN ? FORWARD : ZERO;
    case 'whirl':
      return maths.normalize({ x: -cell.y, y: cell.x, z: 0 });
    default:
      return ZERO;
  }
}
