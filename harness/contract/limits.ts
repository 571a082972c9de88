/** The longest match. Each tick's observation is kept until the check ends. */
export const TICKS_MAX = 1_000_000;
