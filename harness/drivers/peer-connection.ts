import type { SourcePlace } from '../contract/driver-link.js';
import { InputError } from '../plumbing/input-error.js';
import type { PeerCalls, PeerObservation, Place, Reply, Request } from '../runtime/protocol.js';
import { unflatten } from '../runtime/protocol.js';
import { startCallTimer } from './call-timer.js';
import type { Launch, PeerChannel, PeerDriver } from './peer-driver.js';
import { tasksOf } from './process-activity.js';

interface Details {
  kind: 'crash' | 'hang';
  peer: number;
  message: string;
  /** Unknown for a peer that died or hung while it was not announcing its calls. */
  place: Place | undefined;
  /** The stack of what the subject threw. */
  trace?: string;
  /** Where a native program crashed. */
  thrownAt?: SourcePlace;
  /** Set where it happened in an earlier match: the index of that match in `history`. */
  historyIndex?: number;
  /** The call that threw had random values that its module instance has had before. */
  drewAgain?: boolean;
  /** If new peers play the same match without that, the game leaks. */
  isOutOfMemory?: boolean;
}

/** The subject threw, died or hung on a peer. */
export class PeerError extends Error {
  override name = 'PeerError';

  constructor(readonly details: Details) {
    super(details.message);
  }
}

/** Waits for all peers. If several fail, the error on the earliest tick is the one thrown. */
export async function allPeers<Value>(work: Promise<Value>[]): Promise<Value[]> {
  const results = await Promise.allSettled(work);
  const tickOf = (error: unknown) =>
    error instanceof PeerError ? (error.details.place?.tick ?? Number.MAX_VALUE) : -1;
  const errors = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
  if (errors.length > 0) throw errors.sort((a, b) => tickOf(a) - tickOf(b))[0];
  return results.map((result) => (result as PromiseFulfilledResult<Value>).value);
}

export interface Watchdog {
  /** Of processor time for a call that is busy, and of real time for one that waits. */
  timeoutMs: number;
  /** Have the peer name each call before it makes it. Slow, but it locates a hang or a death. */
  announce: boolean;
  /** A shorter limit for the one announced call that is known to hang. */
  hangsIn?: { system: string; timeoutMs: number };
}

/** What engines, and C++, say when an allocation fails. */
const OUT_OF_MEMORY =
  /out of memory|buffer allocation failed|(could not|cannot) allocate .*memory|\(OOM\)|bad_alloc/i;
const HEARTBEATS_PER_TIMEOUT = 10;
/** Starting is no call of the simulation's: it may load a large game, or start a browser. */
const START_TIMEOUT_MS_MIN = 60_000;

/** The watchdog for starting a peer. */
export function patient(timeoutMs = 0): Watchdog {
  return { timeoutMs: Math.max(timeoutMs, START_TIMEOUT_MS_MIN), announce: true };
}

/** One peer of any driver, asked one thing at a time and watched for hangs. */
export class PeerConnection {
  /** Set once the subject has thrown, died or hung here. Only `dispose` is answered after that. */
  error: Error | undefined;
  /** False once the peer cannot start another match. A throw that was caught leaves it true. */
  isSound = true;
  private isAlive = true;
  private readonly channel: PeerChannel;
  private latest: Promise<unknown> = Promise.resolve();
  private announced: Place | undefined;
  private onReply: ((reply: Reply | Error) => void) | undefined;

  constructor(
    driver: PeerDriver,
    readonly launch: Launch,
  ) {
    this.channel = driver.start(launch, {
      replied: (reply) => this.receive(reply),
      ended: (cause) => this.fail('crash', cause),
    });
  }

  /** @param log Receives the observations that the peer made, also when it then fails. */
  request<Name extends keyof PeerCalls>(
    name: Name,
    argument: Parameters<PeerCalls[Name]>[0],
    watchdog: Watchdog,
    log: PeerObservation[] = [],
    seat?: number,
  ): Promise<ReturnType<PeerCalls[Name]>> {
    // Peers that share a process wait their turn.
    const again = () => this.request(name, argument, watchdog, log, seat);
    if (this.onReply) return this.latest.then(again, again);
    this.latest = this.ask({ name, argument, seat }, watchdog, log);
    return this.latest as Promise<ReturnType<PeerCalls[Name]>>;
  }

  private ask(
    { name, argument, seat }: Omit<Request, 'heartbeatMs'>,
    { timeoutMs, announce, hangsIn }: Watchdog,
    log: PeerObservation[],
  ): Promise<unknown> {
    if (this.error && !(name === 'dispose' && this.isAlive)) return Promise.reject(this.error);
    const heartbeatMs = announce ? 0 : timeoutMs / HEARTBEATS_PER_TIMEOUT;
    this.announced = undefined;
    this.channel.send({ name, argument, seat, heartbeatMs });

    return new Promise((resolve, reject) => {
      const watch = (limitMs: number) =>
        startCallTimer(limitMs + heartbeatMs, this.readTasks, () =>
          this.fail('hang', `A call did not return within ${limitMs} ms.`),
        );
      let stopTimer = watch(timeoutMs);
      this.onReply = (reply) => {
        stopTimer();
        if (!(reply instanceof Error) && reply.type === 'heartbeat') {
          if (announce) this.announced = reply.place;
          const limitMs = hangsIn?.system === reply.place.system ? hangsIn.timeoutMs : timeoutMs;
          stopTimer = watch(reply.place.needsTime ? patient(timeoutMs).timeoutMs : limitMs);
          return;
        }
        this.onReply = undefined;
        if (reply instanceof Error) return reject(reply);
        unflatten(reply.observations, log);
        // After a stray error, this may be the late answer to the request that it interrupted.
        const tellsUsage = name === 'dispose' && this.isSound;
        if (reply.type === 'thrown' || (this.error && !tellsUsage)) return reject(this.error);
        resolve(reply.value);
      };
    });
  }

  kill(): void {
    this.isAlive = this.isSound = false;
    this.channel.kill();
  }

  private readonly readTasks = async () => {
    const pid = this.channel.pid?.();
    return pid === undefined ? [] : tasksOf(pid);
  };

  private receive(reply: Reply): void {
    if (reply.type === 'thrown') {
      const { stack: trace, isInputError, isStray, ...thrown } = reply.thrown;
      if (isStray || thrown.place.system === 'import') this.isSound = false;
      this.error ??= isInputError
        ? new InputError(thrown.message)
        : this.errorOf({ kind: 'crash', trace, ...thrown });
    }
    this.onReply?.(reply);
  }

  private fail(kind: 'crash' | 'hang', message: string | Error): void {
    this.kill();
    if (message instanceof Error) this.error = message;
    else this.error ??= this.errorOf({ kind, message, place: this.announced });
    this.onReply?.(this.error);
  }

  private errorOf(details: Omit<Details, 'peer'>): PeerError {
    const peer = details.place?.peer ?? this.launch.peer;
    if (!OUT_OF_MEMORY.test(details.message)) return new PeerError({ ...details, peer });
    this.isSound = false;
    const message = `The peer ran out of memory: either one match needs too much, or the game leaks memory from match to match.\n${details.message}`;
    return new PeerError({ ...details, peer, message, isOutOfMemory: true });
  }
}
