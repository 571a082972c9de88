// Every operation in every mode, bit for bit as x86-64's SSE and FMA instructions do it.
import {
  DOUBLE_NORMAL_MIN,
  FLOAT_NORMAL_MIN,
  flushBelow,
  stepDouble,
  stepFloat,
} from './float-bits.js';
import { DAZ, EXTENDED, FMA, FTZ, TOWARD_ZERO } from './float-mode.js';
import { fuseDoubles } from './fuse-doubles.js';
import { compareProduct, sumToOdd, sumTowardZero } from './rounding-error.js';

type Arithmetic = 'add' | 'mul' | 'div' | 'sqrt' | 'mulAdd';
export type Operation = Arithmetic | 'round';

/** Below this a result is still under the smallest normal float once rounded to 24 bits. */
const FLOAT_FLUSH_EDGE = FLOAT_NORMAL_MIN * (1 - 1 / 0x200_0000);

/** Operands that the operation does not take are ignored. */
export function operate(
  operation: Operation,
  a: number,
  b: number,
  c: number,
  isFloat: boolean,
  flags: number,
): number {
  if (operation === 'round') return isFloat ? narrow(a, flags) : a;
  if (operation === 'mulAdd' && !(flags & FMA)) {
    return operate('add', operate('mul', a, b, 0, isFloat, flags), c, 0, isFloat, flags);
  }
  const inFloats = isFloat && !(flags & EXTENDED);
  const limit = flags & DAZ ? (inFloats ? FLOAT_NORMAL_MIN : DOUBLE_NORMAL_MIN) : 0;
  const x = flushBelow(limit, a);
  const y = flushBelow(limit, b);
  const z = flushBelow(limit, c);
  if (inFloats) return narrow(onFloats(operation, x, y, z), flags);
  return flushBelow(flags & FTZ ? DOUBLE_NORMAL_MIN : 0, onDoubles(operation, x, y, z, flags));
}

function narrow(value: number, flags: number): number {
  const edge = flags & TOWARD_ZERO ? FLOAT_NORMAL_MIN : FLOAT_FLUSH_EDGE;
  const nearest = Math.fround(flags & FTZ ? flushBelow(edge, value) : value);
  const overshot = Math.abs(nearest) > Math.abs(value);
  return flags & TOWARD_ZERO && overshot ? stepFloat(nearest, -1) : nearest;
}

/** A double that rounds to the same float as the true result, in either direction. */
function onFloats(operation: Arithmetic, a: number, b: number, c: number): number {
  switch (operation) {
    case 'add':
      return sumToOdd(a, b);
    case 'mul':
      return a * b;
    case 'div':
      return a / b;
    case 'sqrt':
      return Math.sqrt(a);
    case 'mulAdd':
      return sumToOdd(a * b, c);
  }
}

function onDoubles(operation: Arithmetic, a: number, b: number, c: number, flags: number): number {
  switch (operation) {
    case 'add':
      return flags & TOWARD_ZERO ? sumTowardZero(a, b) : a + b;
    case 'mul': {
      const product = a * b;
      if (!isOrdinary(a) || !isOrdinary(b)) return product;
      if (!(flags & TOWARD_ZERO)) return flushAtEdge(product, a * 2 * b, flags);
      const overshot = !Number.isFinite(product) || compareProduct(a, b, product) < 0;
      return overshot ? stepDouble(product, -1) : product;
    }
    case 'div': {
      const quotient = a / b;
      if (!isOrdinary(a) || !isOrdinary(b)) return quotient;
      if (!(flags & TOWARD_ZERO)) return flushAtEdge(quotient, (a * 2) / b, flags);
      return compareProduct(quotient, b, a) > 0 ? stepDouble(quotient, -1) : quotient;
    }
    case 'sqrt': {
      const root = Math.sqrt(a);
      const overshot = flags & TOWARD_ZERO && isOrdinary(root) && compareProduct(root, root, a) > 0;
      return overshot ? stepDouble(root, -1) : root;
    }
    case 'mulAdd':
      if (!isOrdinary(a) || !isOrdinary(b)) return a * b + c;
      return Number.isFinite(c) ? fuseDoubles(a, b, c, flags) : c;
  }
}

function isOrdinary(value: number): boolean {
  return value !== 0 && Number.isFinite(value);
}

/**
 * A result may reach the smallest normal only because subnormals are coarse. The processor flushes
 * it all the same; twice the result, which has every bit, tells.
 */
function flushAtEdge(result: number, doubled: number, flags: number): number {
  return flags & FTZ && Math.abs(doubled) < 2 * DOUBLE_NORMAL_MIN ? result * 0 : result;
}
