// Each value is mixed with a hash of its path, and the results are added up. Adding makes the
// digest blind to the order of keys with no sorting, and nothing is allocated on the way.

/** The salt of a length. */
export const ARRAY = 0x510e527f;
export const DOUBLE_EXPONENT = 0x7ff00000;
const DOUBLE_NAN = 0x7ff80000;

/** The digest that is being made. */
export const sums = {
  exact: false,
  main: 0,
  extra: 0,
  hiddenFloats: 0,
  hiddenDoubles: 0,
  /** Objects, arrays and plain values so far. */
  values: 0,
  staged: 0,
};

/** Plain numbers and their paths wait here, since one tight loop mixes them twice as fast. */
export const STAGED_MAX = 1024;
export const stagedNumbers = new Float64Array(STAGED_MAX);
export const stagedPaths = new Int32Array(STAGED_MAX);
const stagedWords = new Int32Array(stagedNumbers.buffer);

export function mix(word: number): number {
  let mixed = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

export function childPath(path: number, key: number): number {
  const mixed = Math.imul(path + key, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

export function addSums(main: number, extra: number): void {
  sums.main = (sums.main + main) | 0;
  sums.extra = (sums.extra + extra) | 0;
}

/** The loops over many values do the same, with their sums in variables. */
export function addLeaf(path: number, low: number, high: number): void {
  const first = mix(path ^ low);
  addSums(mix((first + high + path) | 0), first);
}

/** A zero, a subnormal, an infinity or a NaN. */
export function addExtremeDouble(path: number, low: number, high: number): void {
  const hasFraction = (low | (high << 12)) !== 0;
  // Engines do not keep the bits of a NaN in a plain number, so even `exact` ignores them.
  if (high & DOUBLE_EXPONENT) addLeaf(path, 0, hasFraction ? DOUBLE_NAN : high);
  else if (sums.exact) addLeaf(path, low, high);
  else {
    if (hasFraction) sums.hiddenDoubles = (sums.hiddenDoubles + mix(path ^ low) + high) | 0;
    addLeaf(path, 0, 0);
  }
}

export function addNumber(path: number, value: number): void {
  if (sums.staged === STAGED_MAX) addStaged();
  stagedNumbers[sums.staged] = value;
  stagedPaths[sums.staged++] = path;
}

/** Brings the sums up to date. */
export function addStaged(): void {
  const paths = stagedPaths;
  const words = stagedWords;
  let main = 0;
  let extra = 0;
  for (let index = sums.staged - 1; index >= 0; index--) {
    const path = paths[index];
    const low = words[index << 1];
    const high = words[(index << 1) | 1];
    const exponent = high & DOUBLE_EXPONENT;
    if (exponent === DOUBLE_EXPONENT || (exponent === 0 && (low | high) !== 0)) {
      addExtremeDouble(path, low, high);
      continue;
    }
    const first = mix(path ^ low);
    extra = (extra + first) | 0;
    main = (main + mix((first + high + path) | 0)) | 0;
  }
  addSums(main, extra);
  sums.staged = 0;
}
