export const STATE_DEPTH_MAX = 500;

/** Objects, arrays and plain values in one state. A typed array counts as one. */
export const STATE_VALUES_MAX = 20_000_000;
