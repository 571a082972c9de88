// Usage: npm run bench [-- ROW...]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Comparison, describeComparison } from './comparison.js';

type Row = { measure(folder: string): Comparison[] | Promise<Comparison[]> };

const ROWS: Record<string, () => Promise<Row>> = {
  cores: () => import('../../cli/bench/cores.bench.js'),
  'plain-game': () => import('../../cli/bench/plain-game.bench.js'),
  against: () => import('../../cli/bench/against.bench.js'),
  browsers: () => import('../../cli/bench/browsers.bench.js'),
  deep: () => import('../../cli/bench/deep.bench.js'),
  heavy: () => import('../../cli/bench/heavy.bench.js'),
  sessions: () => import('../../cli/bench/sessions.bench.js'),
  rapier: () => import('../../cli/bench/rapier.bench.js'),
  native: () => import('../../cli/bench/native.bench.js'),
  world: () => import('../../models/battle/audit/world-speed.bench.js'),
  shrinking: () => import('../../cli/bench/shrinking.bench.js'),
  crowd: () => import('../../models/battle/agents/crowd.bench.js'),
  checkpoint: () => import('../../models/terrain/authority/checkpoint.bench.js'),
  memory: () => import('../../cli/bench/memory.bench.js'),
  diff: () => import('../../cli/bench/diff.bench.js'),
  'large-battle': () => import('../../cli/bench/large-battle.bench.js'),
  watch: () => import('../../cli/bench/watch.bench.js'),
  gate: () => import('../../cli/bench/gate.bench.js'),
};

async function measureRow(name: string): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'lockcheck-bench-'));
  try {
    const comparisons = await (await ROWS[name]()).measure(folder);
    console.log(`\n${name}\n${comparisons.map(describeComparison).join('\n')}`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const [, program, ...asked] = process.argv;
const unknown = asked.find((name) => !Object.hasOwn(ROWS, name));
if (unknown !== undefined) {
  console.error(`error: There is no row ${unknown}. There are: ${Object.keys(ROWS).join(', ')}.`);
  process.exitCode = 2;
} else if (globalThis.gc && asked.length === 1) {
  await measureRow(asked[0]);
} else {
  console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}`);
  // A process for each row, so that none inherits the heap or the compiled code of another.
  for (const name of asked.length > 0 ? asked : Object.keys(ROWS)) {
    const row = spawnSync(process.execPath, ['--expose-gc', program, name], { stdio: 'inherit' });
    if (row.status !== 0) process.exitCode = 1;
  }
}
