import type { Task } from './process-activity.js';

/** Enough to tell a busy call from one that mostly waits, and few enough to cost little. */
const SAMPLES_PER_LIMIT = 8;
/** Systems count processor time in steps of 10 to 16 ms. */
const SAMPLE_MS_MIN = 50;
/** A busy call counts as getting this much of a core at least, so that every hang ends. */
const SHARE_MIN = 1 / 50;

/** What a stretch counts for: the time of the busiest thread if any is ready to run, else all of it. */
function costOf(stretchMs: number, before: Task[], after: Task[]): number {
  if (!after.some(({ isReady }) => isReady)) return stretchMs;
  const earlier = new Map(before.map(({ id, processorMs }) => [id, processorMs]));
  const spent = after.map(({ id, processorMs }) => processorMs - (earlier.get(id) ?? 0));
  return Math.max(SHARE_MIN * stretchMs, ...spent);
}

/**
 * Times a call by the processor time that it gets while it is busy, and by the clock while it is
 * idle. So a machine that has other work makes no call late. Returns what stops the timer.
 */
export function startCallTimer(
  limitMs: number,
  readTasks: () => Promise<Task[]>,
  onLate: () => void,
): () => void {
  const stretchMs = Math.max(limitMs / SAMPLES_PER_LIMIT, SAMPLE_MS_MIN);
  let [usedMs, isStopped] = [0, false];
  // Nearly every call ends within the first stretch, so that one is neither measured nor counted.
  let before: Task[] | undefined;
  const sample = async () => {
    const after = await readTasks();
    if (isStopped) return;
    usedMs += before ? costOf(stretchMs, before, after) : 0;
    before = after;
    // If this process was the slow one, an answer is waiting unread.
    if (usedMs >= limitMs) setImmediate(() => isStopped || onLate());
    else timer = setTimeout(sample, stretchMs);
  };
  let timer = setTimeout(sample, stretchMs);
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}
