import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { type Launch, PeerProcess, type Watchdog } from './node/peer-process.js';

/**
 * How much of earlier checks a peer may carry into the next: everything, only what is outside
 * the subject's modules, or nothing.
 */
export type Isolation = 'warm' | 'instance' | 'process';

/** Starting is no call of the simulation's, and can be slow on a busy machine. */
const START_TIMEOUT_MS_MIN = 60_000;
/** A module instance is never freed, so a process takes only so many. */
const INSTANCES_MAX = 40;

/** One peer's place in a pair. It replaces its process whenever a check needs another. */
export class Seat {
  private resident: PeerProcess | undefined;
  /** A new process that stands in until the end of a check. */
  private visitor: PeerProcess | undefined;
  private launch: Launch | undefined;
  private instances = 0;

  constructor(private readonly bundlePath: string) {}

  get process(): PeerProcess {
    return (this.visitor ?? this.resident) as PeerProcess;
  }

  async prepare(launch: Launch, isolation: Isolation, watchdog: Watchdog): Promise<void> {
    const isReusable =
      isolation !== 'process' &&
      this.resident !== undefined &&
      this.resident.failure === undefined &&
      this.instances < INSTANCES_MAX &&
      isDeepStrictEqual(launch, this.launch);
    if (isReusable) {
      if (isolation === 'instance') await this.load(watchdog, ++this.instances);
      return;
    }
    this.close();
    this.launch = launch;
    this.instances = 0;
    this.resident = new PeerProcess(launch);
    await this.boot(watchdog);
  }

  async admitVisitor(watchdog: Watchdog): Promise<void> {
    this.dismissVisitor();
    this.visitor = new PeerProcess(this.launch as Launch);
    await this.boot(watchdog);
  }

  dismissVisitor(): void {
    this.visitor?.kill();
    this.visitor = undefined;
  }

  close(): void {
    this.dismissVisitor();
    this.resident?.kill();
    this.resident = undefined;
  }

  private async boot(watchdog: Watchdog): Promise<void> {
    const { environment } = this.launch as Launch;
    await this.process.request('boot', environment, patient(watchdog.timeoutMs));
    await this.load(watchdog, 0);
  }

  private load(watchdog: Watchdog, instance: number): Promise<void> {
    const query = instance === 0 ? '' : `?instance=${instance}`;
    const url = `${pathToFileURL(this.bundlePath).href}${query}`;
    return this.process.request('load', url, patient(watchdog.timeoutMs));
  }
}

/** The watchdog for starting a peer. */
export function patient(timeoutMs = 0): Watchdog {
  return { timeoutMs: Math.max(timeoutMs, START_TIMEOUT_MS_MIN), announce: true };
}
