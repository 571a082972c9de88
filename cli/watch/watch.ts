// `run --watch`. Each run has a process of its own, since a module that was imported is never freed,
// and since ending a process is the one sure way to abandon whatever it was doing.
import { fork } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { endWithCommand, OWN_GROUP } from '../../harness/drivers/process-groups.js';
import { makeTempFolder, shownPath } from '../../harness/plumbing/files.js';
import { ownFile } from '../../harness/plumbing/own-files.js';
import { plainText } from '../../harness/plumbing/text.js';
import { parseOptions } from '../check-options.js';
import { onFirstSignal } from '../signals.js';
import { SourceWatcher } from './source-watcher.js';

export interface RunOrder {
  references: string[];
  flags: object;
}

export type RunNews =
  { type: 'sources'; paths: string[] } | { type: 'loaded' | 'replayed' | 'done' };

const RUNNER = ownFile('cli/watch/runner');
/** A save is several writes, and the watcher reports only the first of those within 50 ms. */
const SETTLE_MS = 60;
/** For a runner that is too busy to end itself. */
const GRACE_MS = 1000;
const REMOVAL = { recursive: true, force: true, maxRetries: 5 };

const tell = (text: string) => console.error(plainText(text));

/** A process that gets ready for one run, and waits for its order. */
class Runner {
  onNews: (news: RunNews) => void = () => {};
  onDeath: (cause: string) => void = () => {};
  private readonly child;
  private readonly kill: () => void;

  constructor(parentFolder: string) {
    const folder = mkdtempSync(join(parentFolder, 'run-'));
    this.child = fork(RUNNER, [folder], {
      ...OWN_GROUP,
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    });
    this.kill = endWithCommand(this.child);
    this.child.on('message', (news) => this.onNews(news as RunNews));
    this.child.on('error', ({ message }) => this.onDeath(message));
    this.child.on('exit', (status, signal) => {
      rmSync(folder, REMOVAL);
      this.onDeath(signal ?? `status ${status}`);
    });
  }

  get isAlive(): boolean {
    return this.child.connected;
  }

  start(order: RunOrder): void {
    this.child.send(order, () => {});
  }

  /** It ends itself if it can, so that a file which it is writing leaves no scrap. */
  async end(): Promise<void> {
    this.onNews = () => {};
    const { child } = this;
    if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
    if (child.connected) child.disconnect();
    const timer = setTimeout(this.kill, GRACE_MS);
    await new Promise((ended) => (this.onDeath = ended));
    clearTimeout(timer);
  }
}

class Watch {
  private readonly folder = makeTempFolder('lockcheck-');
  private readonly watcher = new SourceWatcher(
    (path) => this.changed(path),
    ({ message }) => tell(`warning: a change may go unnoticed: ${message}`),
  );
  private sources: Set<string>;
  private running: Runner | undefined;
  private next: Runner | undefined;
  private settling: NodeJS.Timeout | undefined;

  constructor(private readonly order: RunOrder) {
    this.sources = new Set(order.references.map((reference) => resolve(reference)));
    process.on('exit', () => rmSync(this.folder, REMOVAL));
  }

  run(): void {
    const startMs = Date.now();
    const runner = this.next?.isAlive ? this.next : new Runner(this.folder);
    [this.running, this.next] = [runner, undefined];
    const read = new Set<string>();
    const finish = () => {
      this.stop();
      this.next ??= new Runner(this.folder);
      tell('Watching for changes. Press Ctrl-C to quit.');
    };
    runner.onNews = (news) => {
      if (news.type === 'sources') {
        // A load that fails has not reached every source, so the earlier ones stay until one works.
        for (const path of news.paths) for (const set of [read, this.sources]) set.add(path);
        this.watcher.watch(this.sources, startMs);
      } else if (news.type === 'loaded' && read.size < this.sources.size) {
        this.sources = read;
        this.watcher.watch(read, startMs);
      } else if (news.type === 'replayed') {
        // Not sooner, or its start would slow the stored cases.
        this.next ??= new Runner(this.folder);
      } else if (news.type === 'done') finish();
    };
    runner.onDeath = (cause) => {
      tell(`error: The run ended early, with ${cause}.`);
      finish();
    };
    runner.start(this.order);
  }

  /** Ends every runner, and then the command. */
  async quit(status: number): Promise<never> {
    clearTimeout(this.settling);
    await Promise.all([this.watcher.close(), this.running?.end(), this.next?.end()]);
    process.exit(status);
  }

  private stop(): void {
    this.running?.end();
    this.running = undefined;
  }

  private changed(path: string): void {
    const isAbandoned = this.running !== undefined;
    this.stop();
    this.next ??= new Runner(this.folder);
    if (this.settling === undefined) {
      console.error();
      tell(`${shownPath(path)} changed${isAbandoned ? ', so that run is abandoned' : ''}.`);
    }
    clearTimeout(this.settling);
    this.settling = setTimeout(() => {
      this.settling = undefined;
      this.run();
    }, SETTLE_MS);
  }
}

/** Runs now, and again whenever a source changes. Only a signal ends it. */
export function watchSubjects(references: string[], flags: object): Promise<never> {
  // With one seed for all runs, a result changes only through an edit.
  const seed = parseOptions(flags).seed ?? randomInt(2 ** 32);
  const watch = new Watch({ references, flags: { ...flags, seed } });
  onFirstSignal((status) => watch.quit(status));
  watch.run();
  return new Promise(() => {});
}
