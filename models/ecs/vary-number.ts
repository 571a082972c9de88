// Other values for faults and the mutation audit: near, zero or far, as the variation picks.

export function varyInteger(value: number, variation: number): number {
  const near = value + 1;
  return [near, value === 0 ? 3 : 0, value > 0 ? value - 1 : near + 1, value + 20][variation & 3];
}

/** The change is large enough to outlast rounding to a float, and the hash's fold. */
export function varyReal(value: number, variation: number): number {
  const other = [value + 1, 0, value * 4 + 5, value / 4 + 0.05][variation & 3];
  if (Math.abs(other - value) > Math.max(Math.abs(value), 1) / 1000) return other;
  return Math.abs(value) < 0.125 ? 0.25 : 0;
}
