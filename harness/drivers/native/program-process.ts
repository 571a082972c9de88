import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { decodeLine } from '../../plumbing/json-lines/decode-line.js';
import { splitLines } from '../../plumbing/json-lines/split-lines.js';

const LOG_LENGTH_MAX = 2000;
/** How long a program that has half ended gets to finish, and its last words to arrive. */
const GRACE_MILLISECONDS = 500;

export interface Launch {
  file: string;
  args: readonly string[];
  cwd: string | undefined;
  env: Readonly<Record<string, string>> | undefined;
}

/** A running program, as lines in and lines out. */
export class ProgramProcess {
  /** The end of its standard error. */
  log = '';
  isStopped = false;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly lines: ReturnType<typeof splitLines>;
  private readonly ended: Promise<string>;

  constructor({ file, args, cwd, env }: Launch) {
    // It stays in the peer's process group, so whatever kills a stalled peer kills it too.
    const child = spawn(file, args, { cwd, env: { ...process.env, ...env }, windowsHide: true });
    this.child = child;
    this.lines = splitLines(child.stdout);
    this.ended = new Promise((resolve) => {
      child.on('error', ({ code }: NodeJS.ErrnoException) => resolve(startFailure(code, cwd)));
      child.on('close', (status, signal) =>
        resolve(signal ? `was killed by ${signal}` : `exited with status ${status}`),
      );
    });
    // A child of its own may hold the pipes open.
    child.on('exit', () => setTimeout(() => this.stop(), GRACE_MILLISECONDS).unref());
    // A broken pipe shows as the end of the output, where the exit status can be told with it.
    child.stdin.on('error', () => {});
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.log = (this.log + text).slice(-LOG_LENGTH_MAX);
    });
  }

  get hasStarted(): boolean {
    return this.child.pid !== undefined;
  }

  write(line: string): void {
    this.child.stdin.write(`${line}\n`);
  }

  /** The next line that is not blank, or undefined at the end of the output. */
  async read(): Promise<string | undefined> {
    try {
      for (;;) {
        const { value } = await this.lines.next();
        if (!value?.isEnded) return undefined;
        const text = decodeLine(value);
        if (text !== '') return text;
      }
    } catch (error) {
      if (this.isStopped || !this.hasStarted) return undefined;
      throw error;
    }
  }

  /** Why the output ended, to follow the program's name in a sentence. */
  ending(): Promise<string> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, 2 * GRACE_MILLISECONDS, 'closed its standard output');
      this.ended.then(resolve).finally(() => clearTimeout(timer));
    });
  }

  /** An idle program does not keep this process alive. Its input ends when this process does. */
  setIdle(isIdle: boolean): void {
    for (const handle of [this.child, ...(this.pipes() as Socket[])]) {
      // Not every engine's pipes have these.
      handle[isIdle ? 'unref' : 'ref']?.();
    }
  }

  stop(): void {
    this.isStopped = true;
    this.child.kill('SIGKILL');
    for (const pipe of this.pipes()) pipe.destroy();
  }

  private pipes() {
    return [this.child.stdin, this.child.stdout, this.child.stderr];
  }
}

function startFailure(code: string | undefined, cwd: string | undefined): string {
  const folder = cwd === undefined ? '' : `, or no folder ${cwd}`;
  if (code === 'ENOENT') return `cannot be started: there is no such program${folder}`;
  return `cannot be started: ${code === 'EACCES' ? 'it is not executable' : code}`;
}
