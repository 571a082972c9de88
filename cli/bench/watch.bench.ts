import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import type { Comparison } from '../../scripts/bench/comparison.js';
import { LOCKCHECK } from '../../scripts/bench/measure-run.js';

const ROUNDS = 5;
/** Between an answer and the next save. The search that follows a sound save is then abandoned. */
const PAUSE_MS = 2000;

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The game that `init` writes: a save breaks it, and the next one mends it. */
export async function measure(folder: string): Promise<Comparison[]> {
  for (const file of ['game.ts', 'subject.ts']) cpSync(`cli/templates/${file}`, join(folder, file));
  const game = join(folder, 'game.ts');
  const sound = readFileSync(game, 'utf8');
  const broken = sound.replace('roll(world) * 50', 'Math.random() * 50');
  const command = [resolve(LOCKCHECK), 'run', 'subject.ts', '--watch', '--seed', '1'];
  const child = spawn('taskset', ['-c', '0,1', process.execPath, ...command], { cwd: folder });
  const [report, notes] = [child.stdout, child.stderr].map((input) =>
    createInterface({ input })[Symbol.asyncIterator](),
  );
  const waitFor = async (lines: typeof report, text: string) => {
    for (let line = await lines.next(); !line.value?.includes(text); line = await lines.next()) {
      if (line.done) throw new Error(`The command ended before it printed "${text}".`);
    }
  };
  const secondsFromSave = async (source: string, lines: typeof report, text: string) => {
    if (source === broken) rmSync(join(folder, 'corpus'), { recursive: true, force: true });
    await setTimeout(PAUSE_MS);
    const startMs = performance.now();
    writeFileSync(game, source);
    await waitFor(lines, text);
    return (performance.now() - startMs) / 1000;
  };

  const [explained, answered]: number[][] = [[], []];
  try {
    await waitFor(notes, 'searching');
    for (let round = 0; round < ROUNDS; round++) {
      explained.push(await secondsFromSave(broken, report, 'Math.random'));
      answered.push(await secondsFromSave(sound, notes, 'stored case holds'));
    }
  } finally {
    if (child.kill('SIGINT')) await once(child, 'close');
  }
  const row = (work: string, seconds: number[], baseline: number): Comparison => ({
    work,
    against: 'the target',
    unit: 'seconds',
    measured: median(seconds),
    baseline,
    atMost: 1,
  });
  return [
    row("From a save to the stored case's answer", answered, 1),
    row('From a save to an explained desync', explained, 3),
  ];
}
