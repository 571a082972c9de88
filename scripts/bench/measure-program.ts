import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { EXIT_STATUS } from '../../cli/exit-status.js';
import { usageOfTree } from './process-tree.js';

const MEMORY_SAMPLE_MS = 100;
const PRELOAD = new URL('./report-usage.js', import.meta.url).href;

export interface Measurement {
  cpuSeconds: number;
  wallSeconds: number;
  /** The most that all its processes held at once. Pages that they share count for each. */
  peakMegabytes: number;
  output: string;
  /** It was ended by `until`. */
  wasStopped: boolean;
}

/**
 * Runs a Node program, which must pass or be inconclusive: a blind run of a deep game can still be timed.
 *
 * @param cores As `taskset` lists them.
 * @param until The program is measured and interrupted as soon as its progress shows this.
 */
export async function measureProgram(
  words: string[],
  cores = '0,1',
  until?: RegExp,
): Promise<Measurement> {
  const startMs = performance.now();
  const child = spawn('taskset', ['-c', cores, process.execPath, '--import', PRELOAD, ...words], {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  let peakBytes = 0;
  let sampledSeconds = 0;
  const sampler = setInterval(() => {
    const now = usageOfTree(child.pid as number);
    peakBytes = Math.max(peakBytes, now.residentBytes);
    // A browser is killed before the program ends, and its time then leaves the tree.
    sampledSeconds = Math.max(sampledSeconds, now.cpuSeconds);
  }, MEMORY_SAMPLE_MS);
  let errors = '';
  let stoppedSeconds: number | undefined;
  child.stderr?.setEncoding('utf8').on('data', (chunk: string) => {
    errors += chunk;
    if (child.killed || !until?.test(errors)) return;
    stoppedSeconds = usageOfTree(child.pid as number).cpuSeconds;
    child.kill('SIGTERM');
  });
  const [[status], output, usage] = await Promise.all([
    once(child, 'exit').finally(() => clearInterval(sampler)),
    ...[child.stdout, child.stdio[3]].map((stream) => text(stream as Readable)),
  ]);
  if (status !== EXIT_STATUS.pass && status !== EXIT_STATUS.inconclusive && !child.killed)
    throw new Error(`${words.join(' ')} ended with ${status}:\n${output}${errors}`);
  const { cpuSeconds, ownPeakBytes } = JSON.parse(usage);
  const wallSeconds = (performance.now() - startMs) / 1000;
  return {
    cpuSeconds: stoppedSeconds ?? Math.max(cpuSeconds, sampledSeconds),
    wallSeconds,
    peakMegabytes: Math.max(peakBytes, ownPeakBytes) / 1e6,
    output,
    wasStopped: child.killed,
  };
}
