// Time within a match. Each call starts in a slot of its own, and its first reads stay inside that
// slot. So the clock only runs forwards, and a few reads for a log change nothing that a rule reads.
import type { ShimContext } from '../shim.js';

export const TICK_MS = 1000 / 60;
export const FIRST_STEP_MS = 0.005;

/** Two nanoseconds, so that no two reads are equal even when they are rounded to one. */
const BRIEF_STEP_MS = 2e-6;
/** A call that reads the clock more often is watching it, and must see it move. */
const BRIEF_READS = 100;
const SLOT_MS = (BRIEF_READS + 1) * BRIEF_STEP_MS;
/** A phase is a stage of the tick, which is a multiple of this, plus an index. */
const PHASES_PER_STAGE = 500_000;
/** With so many, a tick's slots take under a third of a millisecond, which `Date` does not show. */
const SLOTS_PER_STAGE = 64;

const slotOf = (phase: number) =>
  Math.floor(phase / PHASES_PER_STAGE) * SLOTS_PER_STAGE +
  Math.min(phase % PHASES_PER_STAGE, SLOTS_PER_STAGE - 1);

/** Milliseconds since the match began. */
export interface Time {
  /** Never less than before. */
  steadyMs: number;
  /** The same, except that it goes back with a rollback, as a date may. */
  dateMs: number;
}

export function timeLine({ moment, loop, settings: { clockRate, clockStepMs } }: ShimContext) {
  const briefReads = clockStepMs === FIRST_STEP_MS ? BRIEF_READS : 0;
  const start: Time = { steadyMs: 0, dateMs: 0 };
  const latest: Time = { steadyMs: 0, dateMs: 0 };
  let latestTick = 0;

  function startCall(): void {
    const { tick, phase } = moment;
    const slotMs = tick * TICK_MS * clockRate + slotOf(phase) * SLOT_MS;
    start.steadyMs = Math.max(slotMs, latest.steadyMs + BRIEF_STEP_MS);
    start.dateMs = tick < latestTick ? slotMs : Math.max(slotMs, latest.dateMs);
    latestTick = tick;
  }

  return {
    read(): Readonly<Time> {
      const reads = moment.clockReads++;
      if (reads === 0) startCall();
      const spentMs = loop.waitedMs + reads * (reads < briefReads ? BRIEF_STEP_MS : clockStepMs);
      latest.steadyMs = start.steadyMs + spentMs;
      latest.dateMs = start.dateMs + spentMs;
      return latest;
    },
    restart(): void {
      latest.steadyMs = latest.dateMs = latestTick = 0;
    },
  };
}
