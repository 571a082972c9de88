const STAGE_SIZE = 1_000_000;

/**
 * The parts of a tick, in order. A call's stage plus its index in the stage names it on both
 * peers: it seeds virtual randomness, and lines the peers up when a tick is explained.
 */
export const STAGE = {
  start: 1 * STAGE_SIZE,
  call: 2 * STAGE_SIZE,
  frame: 3 * STAGE_SIZE,
  receive: 4 * STAGE_SIZE,
  apply: 5 * STAGE_SIZE,
  local: 6 * STAGE_SIZE,
  fault: 7 * STAGE_SIZE,
  mark: 8 * STAGE_SIZE,
  step: 9 * STAGE_SIZE,
  send: 10 * STAGE_SIZE,
  observe: 11 * STAGE_SIZE,
} as const;
