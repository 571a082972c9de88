import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { decodeLine, splitLines } from '../../plumbing/json-lines/split-lines.js';
import { realTime } from '../../plumbing/per-process.js';

/** Enough for a sanitizer's whole report. */
const LOG_LENGTH_MAX = 64 * 1024;
/** How long a program that has half ended gets to finish, and its last words to arrive. */
const GRACE_MILLISECONDS = 500;

/** The preloaded library writes its records between these bytes, anywhere in the output. */
const [RECORD_START, RECORD_END] = [0x1e, 0x1f];

export interface Launch {
  file: string;
  args: readonly string[];
  cwd: string | undefined;
  env: Record<string, string | undefined>;
}

/** A running program, as lines in and lines out. */
export class ProgramProcess {
  /** The end of its standard error. */
  log = '';
  isStopped = false;
  /** The library's records that have been read and not taken, each as its fields. */
  readonly records: string[][] = [];
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly lines: ReturnType<typeof splitLines>;
  private readonly ended: Promise<string>;

  constructor({ file, args, cwd, env }: Launch) {
    // It stays in the peer's process group, so whatever kills a stalled peer kills it too.
    const child = spawn(file, args, { cwd, env, windowsHide: true });
    this.child = child;
    this.lines = splitLines(child.stdout);
    this.ended = new Promise((resolve) => {
      child.on('error', ({ code }: NodeJS.ErrnoException) => resolve(startFailure(code, cwd)));
      child.on('close', (status, signal) =>
        resolve(signal ? `was killed by ${signal}` : `exited with status ${status}`),
      );
    });
    // A child of its own may hold the pipes open.
    child.on(
      'exit',
      () => void this.ended.then(realTime.startTimer(() => this.stop(), GRACE_MILLISECONDS)),
    );
    // A broken pipe shows as the end of the output, where the exit status can be told with it.
    child.stdin.on('error', () => {});
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.log = (this.log + text).slice(-LOG_LENGTH_MAX);
    });
  }

  /** Undefined if it could not be started. */
  get pid(): number | undefined {
    return this.child.pid;
  }

  write(line: string): void {
    this.child.stdin.write(`${line}\n`);
  }

  /** The next line that is not blank, or undefined at the end of the output. */
  async read(): Promise<string | undefined> {
    try {
      for (;;) {
        const { value } = await this.lines.next();
        const bytes = value && this.withoutRecords(value.bytes);
        if (!bytes || !value.isEnded) return undefined;
        const text = decodeLine(bytes);
        if (text !== '') return text;
      }
    } catch (error) {
      if (this.isStopped || this.pid === undefined) return undefined;
      throw error;
    }
  }

  /** Why the output ended, to follow the program's name in a sentence. */
  ending(): Promise<string> {
    return new Promise((resolve) => {
      const giveUp = () => resolve('closed its standard output');
      this.ended.then(resolve).finally(realTime.startTimer(giveUp, 2 * GRACE_MILLISECONDS));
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

  private withoutRecords(line: Uint8Array): Uint8Array {
    const kept: Uint8Array[] = [];
    let rest = line;
    for (let start = rest.indexOf(RECORD_START); start >= 0; start = rest.indexOf(RECORD_START)) {
      const end = rest.indexOf(RECORD_END, start);
      if (end < 0) break;
      this.records.push(new TextDecoder().decode(rest.subarray(start + 1, end)).split('\t'));
      kept.push(rest.subarray(0, start));
      rest = rest.subarray(end + 1);
    }
    return kept.length > 0 ? Buffer.concat([...kept, rest]) : line;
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
