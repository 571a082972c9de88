import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { byTick, type MatchScript, type TimedCommand } from '../contract/scenario.js';
import { fromTagged } from '../contract/tagged-json.js';
import type { PeerConnection } from '../drivers/peer-connection.js';
import { PeerError, patient } from '../drivers/peer-connection.js';
import { plainLaunch } from '../drivers/peer-driver.js';
import { PeerPool } from '../drivers/peer-pool.js';
import type { PlayableSubject } from '../play/executor.js';
import { checkCallOfFailure } from '../runtime/legal.js';
import type Explorer from './explorer/explorer.js';
import type { ExplorerOptions } from './explorer/explorer.js';
import { targetsOf } from './targets.js';

type Method = 'explore' | 'learn' | 'playQuietly' | 'choose' | 'leftOver' | 'save' | 'keepJournal';

/** The subject hung or its peer died, and so did the explorer inside it. */
export class ExplorerLost extends Error {
  /** @param match What it was playing, unless the same calls went well a second time. */
  constructor(
    message: string,
    readonly match: MatchScript | undefined,
  ) {
    super(message);
  }
}

/** An explorer, as the harness calls it. */
export class ExplorerPeer {
  private pool: PeerPool | undefined;
  private peer: PeerConnection | undefined;
  /** The explorer depends on nothing but these, so they can be made again. */
  private readonly calls: { method: Method; argument: unknown }[] = [];

  constructor(
    private readonly loaded: PlayableSubject,
    private readonly options: Omit<ExplorerOptions, 'hasUncountedCode' | 'leads' | 'playable'>,
    private readonly timeoutMs: number,
  ) {}

  async call<Name extends Method>(
    method: Name,
    argument?: Parameters<Explorer[Name]>[0],
  ): Promise<Awaited<ReturnType<Explorer[Name]>>> {
    try {
      if (this.peer === undefined) await this.start();
      const result = await this.send(method, argument);
      this.calls.push({ method, argument });
      return result as Awaited<ReturnType<Explorer[Name]>>;
    } catch (error) {
      if (!(error instanceof PeerError)) throw error;
      throw new ExplorerLost(error.message, await this.findMatch(method, argument));
    }
  }

  close(): void {
    this.pool?.close();
    this.peer = undefined;
    this.calls.length = 0;
  }

  private async start(): Promise<void> {
    const { driver, explorerFiles } = this.loaded;
    const { programPath, bundlePath } = await explorerFiles();
    const hasUncountedCode = (await readFile(this.loaded.bundlePath)).includes('WebAssembly');
    this.pool ??= new PeerPool(driver);
    this.peer = await this.pool.take(plainLaunch(), bundlePath, 'process', this.timeoutMs);
    const url = pathToFileURL(programPath).href;
    const options = { ...this.options, hasUncountedCode, ...targetsOf(this.loaded.bundlePath) };
    await this.peer.request('extend', { url, options }, patient(this.timeoutMs));
  }

  private send(method: Method, argument: unknown, announce = false): Promise<unknown> {
    // The search's own work between two calls of the subject's must not count as a hang.
    const watchdog = method === 'save' ? patient() : { timeoutMs: this.timeoutMs, announce };
    return (this.peer as PeerConnection).request('callExtension', { method, argument }, watchdog);
  }

  /** Writing every command down would slow the search, so that is done only now, in a second go. */
  private async findMatch(method: Method, argument: unknown): Promise<MatchScript | undefined> {
    const journal = join(dirname(this.loaded.bundlePath), `journal-${randomUUID()}`);
    try {
      await this.start();
      for (const earlier of this.calls) await this.send(earlier.method, earlier.argument);
      await this.send('keepJournal', journal);
      // Announcing each call also lets an unhandled rejection surface within its own match.
      await this.send(method, argument, true);
      return undefined;
    } catch (error) {
      if (!(error instanceof PeerError)) throw error;
      const { place } = error.details;
      if (place) checkCallOfFailure(place.system, place.tick, error.message);
      const text = await readFile(journal, 'utf8').catch(() => '');
      const [start, ...commands] = text
        .split('\n')
        .filter(Boolean)
        .map((line) => fromTagged(JSON.parse(line)));
      return start
        ? { ...(start as MatchScript), commands: (commands as TimedCommand[]).sort(byTick) }
        : undefined;
    } finally {
      this.close();
    }
  }
}
