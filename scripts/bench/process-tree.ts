import { readdirSync, readFileSync } from 'node:fs';

const CLOCK_TICKS_PER_SECOND = 100;
const PAGE_BYTES = 4096;
/** Places in /proc/PID/stat, counted from the field after the program's name. */
const PARENT = 1;
const TIMES = [11, 12, 13, 14];
const RESIDENT_PAGES = 21;

function statOf(pid: number): number[] {
  try {
    const text = readFileSync(`/proc/${pid}/stat`, 'utf8');
    return text
      .slice(text.lastIndexOf(')') + 2)
      .split(' ')
      .map(Number);
  } catch {
    // It has ended since the folder was listed.
    return [];
  }
}

/**
 * What a process and all below it use, on Linux. The time covers every thread, the children that
 * were waited for, and those that still run or were killed a moment ago, which `time` would miss.
 */
export function usageOfTree(root: number): { cpuSeconds: number; residentBytes: number } {
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  const stats = new Map(pids.map((pid) => [pid, statOf(pid)]));
  const below = (pid: number): number[] =>
    pids
      .filter((other) => stats.get(other)?.[PARENT] === pid)
      .flatMap((child) => [child, ...below(child)]);
  const total = (field: number) =>
    [root, ...below(root)].reduce((sum, pid) => sum + (stats.get(pid)?.[field] ?? 0), 0);
  return {
    cpuSeconds: TIMES.reduce((sum, field) => sum + total(field), 0) / CLOCK_TICKS_PER_SECOND,
    residentBytes: total(RESIDENT_PAGES) * PAGE_BYTES,
  };
}
