import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';

const MAIN = fileURLToPath(new URL('../main.ts', import.meta.url));
const SKIRMISH = fileURLToPath(new URL('../../properties/fixtures/skirmish.ts', import.meta.url));
const TSX = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;

interface Ended {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** A user's folder, with a space and an accent in its path. It lasts as long as the test. */
export class Project {
  readonly folder = mkdtempSync(join(tmpdir(), 'lockcheck café '));

  constructor() {
    onTestFinished(() => rmSync(this.folder, { recursive: true, force: true }));
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  write(name: string, content: string | Uint8Array): string {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
    return this.path(name);
  }

  readJson(name: string) {
    return JSON.parse(readFileSync(this.path(name), 'utf8'));
  }

  /** Writes `game.ts`: the small test game, with a bug if one is named. */
  writeGame(bug?: string, changes = '{}'): string {
    const source = `import { skirmish } from ${JSON.stringify(SKIRMISH)};
const game = skirmish(${JSON.stringify(bug)});
export default { ...game, differences: ['local-player'], ...${changes} };`;
    return this.write('game.ts', source);
  }

  /** The names of the game's cases. */
  cases(corpus = 'corpus'): string[] {
    return readdirSync(this.path(join(corpus, 'skirmish'))).sort();
  }

  /** Starts the command line here. The words are split at spaces. */
  start(words: string) {
    const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY, ...inherited } = process.env;
    const child = spawn(process.execPath, ['--import', TSX, MAIN, ...words.split(' ')], {
      cwd: this.folder,
      env: { ...inherited, NO_COLOR: '1' },
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        output[stream] += text;
      });
    }
    const ended = new Promise<Ended>((resolve) =>
      child.on('close', (status) => resolve({ status, ...output })),
    );
    return { child, output, ended };
  }

  lockcheck(words: string): Promise<Ended> {
    return this.start(words).ended;
  }
}
