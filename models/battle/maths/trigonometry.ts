// Polynomials over the basic operations, which IEEE 754 fixes to the last bit. A platform's own
// sine is not fixed, and differs between peers.
import type { Vector } from '../../ecs/index.js';
import type { Maths } from './maths.js';
import { deadZone } from './vectors.js';

const TURN = 2 * Math.PI;
const QUARTER_TURN = Math.PI / 2;
/** Of odd powers, highest first. The Taylor series: within 6e-8 up to a quarter turn. */
const SINE = [-1 / 39_916_800, 1 / 362_880, -1 / 5040, 1 / 120, -1 / 6, 1];
/** Within 2e-5 up to 1. */
const ARC_TANGENT = [0.0208351, -0.085133, 0.180141, -0.3302995, 0.999866];

function oddPolynomial({ f64 }: Maths, coefficients: readonly number[], x: number): number {
  const square = f64.mul(x, x);
  let sum = 0;
  for (const coefficient of coefficients) sum = f64.mulAdd(sum, square, coefficient);
  return f64.mul(sum, x);
}

/** The same angle, within half a turn of zero. */
export function wrapAngle({ f64 }: Maths, radians: number): number {
  if (Math.abs(radians) <= Math.PI) return radians;
  return f64.mulAdd(Math.round(f64.div(radians, TURN)), -TURN, radians);
}

export function sine(maths: Maths, radians: number): number {
  const angle = wrapAngle(maths, radians);
  const isSteep = Math.abs(angle) > QUARTER_TURN;
  const mirrored = isSteep ? maths.f64.sub(Math.sign(angle) * Math.PI, angle) : angle;
  return oddPolynomial(maths, SINE, deadZone(mirrored));
}

export function cosine(maths: Maths, radians: number): number {
  return deadZone(radians) === 0 ? 1 : sine(maths, maths.f64.add(radians, QUARTER_TURN));
}

/** The level unit vector at this angle from the x axis. */
export function directionOf(maths: Maths, yaw: number): Vector {
  return { x: cosine(maths, yaw), y: sine(maths, yaw), z: 0 };
}

/** The angle of a vector from the x axis. The sign of a zero plays no part. */
export function yawOf(maths: Maths, direction: Vector): number {
  const { f64 } = maths;
  const x = deadZone(direction.x);
  const y = deadZone(direction.y);
  if (y === 0) return x < 0 ? Math.PI : 0;
  const [across, along] = [Math.abs(y), Math.abs(x)];
  const ratio = f64.div(Math.min(across, along), Math.max(across, along));
  const eighth = oddPolynomial(maths, ARC_TANGENT, ratio);
  const quarter = across > along ? f64.sub(QUARTER_TURN, eighth) : eighth;
  return Math.sign(y) * (x < 0 ? f64.sub(Math.PI, quarter) : quarter);
}
