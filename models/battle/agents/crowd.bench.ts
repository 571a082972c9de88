import type { Comparison } from '../../../scripts/bench/comparison.js';
import { medianMs } from '../../../scripts/bench/median-ms.js';
import { startBattle } from '../testing/start-battle.js';
import { crowd } from './crowd.js';

/** Agents appear over their first ticks, and only then fight. */
const OPENING_TICKS = 15;

function liveMegabytes(): number {
  // The second collection waits for the first to have freed its buffers.
  globalThis.gc?.();
  globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 1e6;
}

function startCrowd(count: number) {
  const before = liveMegabytes();
  const { battle, step } = startBattle({ checksWrites: false });
  crowd(count).start?.(battle);
  step(OPENING_TICKS);
  return { megabytes: liveMegabytes() - before, repeats: 4, run: () => step() };
}

export function measure(): Comparison[] {
  // Compiled code would otherwise count as the memory of the first battle.
  const [, small, large] = [1000, 1000, 10_000].map(startCrowd);
  const { smallMs, largeMs } = medianMs(7, { smallMs: small, largeMs: large });
  const sides = { work: 'A battle tick with 10,000 agents', against: '1,000 agents' };
  return [
    { ...sides, unit: 'ms', measured: largeMs, baseline: smallMs, atMost: 13 },
    { ...sides, unit: 'MB', measured: large.megabytes, baseline: small.megabytes, atMost: 11 },
  ];
}
