import type { FloatArithmetic, FloatUnit } from '../../../harness/contract/index.js';
import type { Vector } from '../../ecs/index.js';
import { deadZone, deadZoneVector, flat, ZERO } from './vectors.js';

/** The length of a tick, as a float. */
export const STEP_SECONDS = Math.fround(0.05);

/** Vector and timer arithmetic on one peer's floating-point unit. Vectors are doubles. */
export class Maths {
  readonly f32: FloatArithmetic;
  readonly f64: FloatArithmetic;

  constructor(unit: FloatUnit) {
    this.f32 = unit.f32;
    this.f64 = unit.f64;
  }

  add(a: Vector, b: Vector): Vector {
    const { f64 } = this;
    return { x: f64.add(a.x, b.x), y: f64.add(a.y, b.y), z: f64.add(a.z, b.z) };
  }

  sub(a: Vector, b: Vector): Vector {
    const { f64 } = this;
    return { x: f64.sub(a.x, b.x), y: f64.sub(a.y, b.y), z: f64.sub(a.z, b.z) };
  }

  scale(a: Vector, factor: number): Vector {
    const { f64 } = this;
    return { x: f64.mul(a.x, factor), y: f64.mul(a.y, factor), z: f64.mul(a.z, factor) };
  }

  /** `a + b * factor`. */
  addScaled(a: Vector, b: Vector, factor: number): Vector {
    const { f64 } = this;
    return {
      x: f64.mulAdd(b.x, factor, a.x),
      y: f64.mulAdd(b.y, factor, a.y),
      z: f64.mulAdd(b.z, factor, a.z),
    };
  }

  lerp(from: Vector, to: Vector, share: number): Vector {
    return this.addScaled(from, this.sub(to, from), share);
  }

  dot(a: Vector, b: Vector): number {
    const { f64 } = this;
    return f64.mulAdd(a.x, b.x, f64.mulAdd(a.y, b.y, f64.mul(a.z, b.z)));
  }

  cross(a: Vector, b: Vector): Vector {
    const { f64 } = this;
    return {
      x: f64.mulAdd(a.y, b.z, -f64.mul(a.z, b.y)),
      y: f64.mulAdd(a.z, b.x, -f64.mul(a.x, b.z)),
      z: f64.mulAdd(a.x, b.y, -f64.mul(a.y, b.x)),
    };
  }

  /** Exactly 0 in the dead zone, so anything else is safe to divide by. */
  length(a: Vector): number {
    const live = deadZoneVector(a);
    return this.f64.sqrt(this.dot(live, live));
  }

  distance(a: Vector, b: Vector): number {
    return this.length(this.sub(a, b));
  }

  /** The distance as seen from above. */
  groundDistance(a: Vector, b: Vector): number {
    const { f64 } = this;
    const x = deadZone(f64.sub(a.x, b.x));
    const y = deadZone(f64.sub(a.y, b.y));
    return f64.sqrt(f64.mulAdd(x, x, f64.mul(y, y)));
  }

  /** A unit vector, or `ZERO` in the dead zone. */
  normalize(a: Vector): Vector {
    const length = this.length(a);
    return length === 0 ? ZERO : this.scale(deadZoneVector(a), this.f64.div(1, length));
  }

  /** The level unit vector from one point to another, or `ZERO` if one is above the other. */
  bearing(from: Vector, to: Vector): Vector {
    return this.normalize(flat(this.sub(to, from)));
  }

  clampLength(a: Vector, lengthMax: number): Vector {
    const length = this.length(a);
    return length > lengthMax && length > 0 ? this.scale(a, this.f64.div(lengthMax, length)) : a;
  }

  /**
   * `value * keep + input`, with `keep` from `DECAY`. Without input the value sinks through the
   * subnormals. A tiny input is dropped: added to a subnormal, it would give each peer another sum.
   */
  decayFloat(value: number, keep: number, input = 0): number {
    return this.f32.mulAdd(value, keep, this.f32.round(deadZone(input)));
  }

  /** As `decayFloat`. */
  decayVector(value: Vector, keep: number, input = ZERO): Vector {
    return this.addScaled(deadZoneVector(input), value, keep);
  }

  /** A float timer one tick later. It stops at exactly 0. */
  countDown(seconds: number): number {
    return seconds > STEP_SECONDS ? this.f32.sub(seconds, STEP_SECONDS) : 0;
  }

  countUp(seconds: number): number {
    return this.f32.add(seconds, STEP_SECONDS);
  }
}
