import type { Vector } from '../../ecs/index.js';

/** What the grid data of every kind of obstacle has. */
export interface GridData {
  Velocity: Vector;
  bStatic: boolean;
  bActivated: boolean;
  readonly bOverrideSpeedLimit: boolean;
  readonly bForceHybridFF: boolean;
}

/** An obstacle as bodies and shots meet it. Each reaches down for ever, so none floats on a hill. */
export interface Shape {
  /** Its bit in a query's `Obstacle` mask. */
  readonly mask: number;
  /** Counted when it stops a body. */
  readonly probe: string;
  /** Overlapping obstacles push in this order. */
  readonly order: number;
  readonly avoidable: boolean;
  readonly data: GridData;
  /** The nearest clear place for an upright body, unless it is clear already. */
  pushOut(feet: Vector, radius: number): Vector | undefined;
  blocks(from: Vector, to: Vector): boolean;
}
