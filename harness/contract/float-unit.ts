/** How one peer's processor and compiler treat floating point. All false is plain IEEE 754. */
export interface FloatMode {
  readonly ftz: boolean;
  readonly daz: boolean;
  readonly nanBits: boolean;
  readonly fma: boolean;
  readonly extendedPrecision: boolean;
  readonly rounding: boolean;
  readonly libm: boolean;
}

/** Arithmetic at one width. Operands are values of that width, or results of these methods. */
export interface FloatArithmetic {
  add(a: number, b: number): number;
  sub(a: number, b: number): number;
  mul(a: number, b: number): number;
  div(a: number, b: number): number;
  sqrt(a: number): number;
  /** `a * b + c`: rounded once under `fma`, else twice. */
  mulAdd(a: number, b: number, c: number): number;
  /** `a < b`. Under `daz` a subnormal operand compares as zero. */
  less(a: number, b: number): boolean;
  /** Rounds a double or an extended intermediate to this width, as an assignment does. */
  round(a: number): number;
  /** Converts a value of this width to a double. Under `daz` a subnormal becomes zero. */
  widen(a: number): number;
  /** Rounds to this width and writes it. A NaN gets this peer's sign and payload. */
  store(target: Float32Array | Float64Array, index: number, value: number): void;
  /** Whether the sign bit is set. For a NaN that depends on `nan-bits`. */
  signBit(a: number): boolean;
  /** The platform's maths library, whose last bit differs under `libm`. */
  sin(a: number): number;
  cos(a: number): number;
  atan2(y: number, x: number): number;
  exp(a: number): number;
  pow(base: number, exponent: number): number;
}

/** An emulated floating-point unit, for models of native code. */
export interface FloatUnit {
  readonly mode: FloatMode;
  readonly f32: FloatArithmetic;
  readonly f64: FloatArithmetic;
}
