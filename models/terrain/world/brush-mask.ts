import { hashBytes } from '../bytes/hash-bytes.js';

/** A square stamp of weights from 0 to 255, row by row. It is never changed. */
export type BrushMask = Uint8Array;

/** Content hash → mask. */
export type MaskRegistry = Map<bigint, BrushMask>;

/** Stands where a mask's hash would, in a step that has none. */
export const NO_MASK = 0n;

export function maskEdge(mask: BrushMask): number {
  return Math.sqrt(mask.length);
}

export function isBrushMask(bytes: Uint8Array): boolean {
  return bytes.length > 0 && Number.isInteger(maskEdge(bytes));
}

export function maskHash(mask: BrushMask): bigint {
  return hashBytes(mask);
}
