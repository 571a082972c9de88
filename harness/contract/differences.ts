/** Differences that act through `peer.fp`, which only models of native code use. */
const FLOAT_UNIT_DIFFERENCES = [
  'ftz',
  'daz',
  'nan-bits',
  'fma',
  'extended-precision',
  'rounding',
] as const;

const BUILT_IN_DIFFERENCES = [
  'libm',
  'random',
  'clock',
  'locale',
  'timezone',
  'sort',
  'async-order',
  'gc',
  'directory-order',
  'platform',
  'memory',
  'threads',
] as const;

/** Differences that change the engine. They can act at import, so a peer has them for life. */
export const PROCESS_DIFFERENCES = ['nan-bits', ...BUILT_IN_DIFFERENCES, 'minify'] as const;

/** Differences in what the second peer is asked to do. */
const INPUT_DIFFERENCES = ['local-player', 'frames', 'local-commands', 'history'] as const;

/** Differences in how a native program is built. Each changes more at once than those before it. */
export const BUILD_DIFFERENCES = [
  'debug-build',
  'unset-locals',
  'other-compiler',
  'other-library',
  '32-bit-build',
  'arm-build',
] as const;

export type BuildDifference = (typeof BUILD_DIFFERENCES)[number];

/** What a subject must tolerate unless it says otherwise. */
export const DEFAULT_DIFFERENCES = [
  'nan-bits',
  ...BUILT_IN_DIFFERENCES,
  ...INPUT_DIFFERENCES,
  ...BUILD_DIFFERENCES,
] as const;

export const DIFFERENCES = [
  ...FLOAT_UNIT_DIFFERENCES,
  ...BUILT_IN_DIFFERENCES,
  'minify',
  ...INPUT_DIFFERENCES,
  ...BUILD_DIFFERENCES,
] as const;

/** One way in which the second peer differs from the first. */
export type Difference = (typeof DIFFERENCES)[number];

/** What the second peer has under the differences that come in more than one form. */
export interface EnvironmentSettings {
  locale: string;
  /** The locale of all but the order and case of text. Empty where it follows `locale`. */
  language: string;
  timezone: string;
  /** Virtual seconds per second of the first peer. */
  clockRate: number;
  clockOffsetMs: number;
  /** How far each read moves the clock on. */
  clockStepMs: number;
  /** These two are −1 for the first peer's order, 0 for its reverse, or the seed of a shuffle. */
  asyncOrder: number;
  directoryOrder: number;
  /** How many ticks are played in one turn of the event loop. */
  ticksPerTurn: number;
  cores: number;
}

export function isProcessDifference(difference: string): boolean {
  return (PROCESS_DIFFERENCES as readonly string[]).includes(difference);
}

export function isInputDifference(difference: string): boolean {
  return (INPUT_DIFFERENCES as readonly string[]).includes(difference);
}

export function isBuildDifference(difference: string): difference is BuildDifference {
  return (BUILD_DIFFERENCES as readonly string[]).includes(difference);
}
