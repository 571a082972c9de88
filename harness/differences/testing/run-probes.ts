import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll } from 'vitest';
import type { Difference, EnvironmentSettings } from '../../contract/differences.js';
import { bundlePeerRuntime } from '../../load/bundle-peer-runtime.js';
import type { Draws } from '../shim.js';
import { processVariables } from '../table.js';
import type { RawCallSite } from '../usage-log.js';

export interface ProbeRequest {
  bundlePath: string;
  differences: Difference[];
  settings: Partial<EnvironmentSettings>;
  moment: [seed: number, tick: number, phase: number];
  draws: Draws;
}

export interface ProbeResult {
  value: unknown;
  effects: Difference[];
  callSites: RawCallSite[];
  doubts: string[];
  hasReordered: boolean;
}

/** Removed after the test file. Its name has what paths on real machines have. */
export const scratchFolder = await mkdtemp(join(tmpdir(), 'lockcheck prób-'));
afterAll(() => rm(scratchFolder, { recursive: true }));

const peerPath = await bundlePeerRuntime(
  fileURLToPath(new URL('./probe-peer.ts', import.meta.url)),
  scratchFolder,
);

/** Calls each function of a bundle's default export in a new process, under the shims. */
export async function runProbes(
  engine: string,
  bundlePath: string,
  options: Partial<ProbeRequest> = {},
): Promise<Record<string, ProbeResult>> {
  const request: ProbeRequest = {
    bundlePath,
    differences: [],
    settings: {},
    moment: [7, 60, 1],
    draws: { stream: 0, round: 0, repeats: true },
    ...options,
  };
  const { stdout } = await promisify(execFile)(engine, [peerPath, JSON.stringify(request)], {
    env: { ...process.env, ...processVariables(request.differences, request.settings) },
    maxBuffer: 1 << 26,
  });
  return JSON.parse(stdout);
}

export function valuesOf(results: Record<string, ProbeResult>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(results).map(([name, { value }]) => [name, value]));
}
