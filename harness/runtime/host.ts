import { CRASH_PLACE } from '../contract/driver-link.js';
import { PEERS_MAX } from '../contract/session.js';
import type { Awaitable } from '../contract/simulation.js';
import type { Subject } from '../contract/subject.js';
import { type Environment, type EnvironmentOptions, OWN_SEAT } from '../differences/environment.js';
import { InputError } from '../plumbing/input-error.js';
import { showValue } from '../state/show-value.js';
import { branchCounters } from './branches.js';
import { type EngineCalls, watchEngineCalls } from './engine-calls.js';
import { Heartbeat } from './heartbeat.js';
import { PeerMatch } from './match.js';
import type { ModuleInstance } from './observer.js';
import type { FlatObservations, MatchOptions, PeerCalls, Reply, Request } from './protocol.js';
import { flatten } from './protocol.js';
import { SeatGlobals } from './seat-globals.js';
import { SessionPlay } from './session.js';

/** What a driver's program supplies, so that the runtime needs no particular engine. */
export interface Platform {
  /** Such as `node20`. */
  engine: string;
  installEnvironment(options: EnvironmentOptions): Environment;
  importModule(url: string): Promise<{ default: unknown }>;
  /** Prepares a reply, and returns what sends it. Throws if it cannot be cloned. */
  pack(reply: Reply): () => void;
  /** Resolves after a real turn of the event loop. */
  nextTurn(): Promise<void>;
}

/** What an extension's constructor is given. */
export interface ExtensionHost {
  subject: Subject;
  /** The match that the harness has started in this seat, if it has. */
  liveMatch: PeerMatch | undefined;
  /** A match as a first peer plays it. */
  startMatch(start: Pick<MatchOptions, 'seed' | 'setup' | 'mode' | 'defect'>): PeerMatch;
}

type Extension = Record<string, (argument: unknown) => unknown>;

const AS_FIRST_PEER = {
  index: 0,
  localPlayer: 0,
  differences: [],
  exact: false,
  firstSerial: 0,
  focus: [],
} satisfies Partial<MatchOptions>;

type Handlers = {
  [Name in keyof PeerCalls]: (
    argument: Parameters<PeerCalls[Name]>[0],
  ) => Awaitable<ReturnType<PeerCalls[Name]>>;
};

/** One peer's module instance and its one live match. */
interface Seat {
  instance?: ModuleInstance;
  match?: PeerMatch;
}

/** The inside of a process or a page. It has one seat, or one for each of a session's peers. */
export class PeerHost {
  private readonly seats: Seat[] = [];
  private seatNumber = OWN_SEAT;
  private url = '';
  private imports = 0;
  private environment!: Environment;
  private globals!: SeatGlobals;
  private session!: SessionPlay;
  private takeEngineCalls: (() => EngineCalls) | undefined;
  private extension!: Extension;
  /** The request that has not been answered yet. A stray error answers it early. */
  private open: Request | undefined;
  private readonly heartbeat: Heartbeat;

  private readonly handlers: Handlers = {
    boot: (options) => {
      this.takeEngineCalls = options.engineCalls && watchEngineCalls(options.engineCalls);
      this.environment = this.platform.installEnvironment(options);
      this.globals = new SeatGlobals();
      return { engine: this.platform.engine };
    },
    load: async (url) => {
      this.url = url;
      for (const seat of Object.values(this.seats)) seat.instance = undefined;
      this.seat.instance = await this.importInstance(url);
    },
    forgetInstance: () => {
      this.seat.instance = undefined;
    },
    create: async (options) => {
      const { seat, url } = this;
      seat.instance ??= await this.importInstance(
        `${url}${url.includes('?') ? '&' : '?'}seat=${this.imports++}`,
      );
      seat.match = new PeerMatch(seat.instance, options);
      this.globals.mayHaveNew = true;
      return seat.match.create();
    },
    play: (request) => this.match.play(request),
    playSession: ({ leg, plan, seats }) => {
      if (plan) {
        this.session = new SessionPlay(plan, async (peer, request) => {
          this.turnTo(seats[peer]);
          const result = await this.match.play(request);
          await this.environment.leave();
          return result;
        });
      }
      return this.session.playTo(leg);
    },
    call: ({ method, args }) => this.match.call(method, args),
    restore: ({ snapshot, tick }) => this.match.restore(snapshot, tick),
    observe: () => this.match.observeAfter(),
    digestParts: () => this.match.observer.digestParts(),
    state: (partsLeftOut) => this.match.observer.copyOfState(partsLeftOut),
    dispose: async () => ({
      ...(await this.match.dispose()),
      engineCalls: this.takeEngineCalls?.(),
    }),
    extend: async ({ url, options }) => {
      const instance = this.seat.instance as ModuleInstance;
      let round = 0;
      const host: ExtensionHost = {
        subject: instance.subject,
        liveMatch: this.seat.match,
        startMatch: (start) =>
          new PeerMatch(instance, {
            ...AS_FIRST_PEER,
            ...start,
            draws: { stream: 0, round: ++round, repeats: true },
          }),
      };
      const Kind = (await this.platform.importModule(url)).default as new (
        ...args: unknown[]
      ) => Extension;
      this.extension = new Kind(host, options);
    },
    callExtension: ({ method, argument }) => this.extension[method](argument),
  };

  constructor(private readonly platform: Platform) {
    this.heartbeat = new Heartbeat((place) => {
      platform.pack({ type: 'heartbeat', place })();
      // A turn runs what the game has deferred, so only a peer that announces its calls takes one.
      if (this.open?.heartbeatMs !== 0 || this.environment.isCatchingUp) return undefined;
      this.environment.setInSubject(false);
      return platform.nextTurn().then(() => this.environment.setInSubject(true));
    });
  }

  async answer(request: Request): Promise<void> {
    this.open = request;
    this.heartbeat.restart(request.heartbeatMs);
    this.turnTo(request.seat);
    let send: () => void;
    try {
      send = this.packValue(await this.handlers[request.name](request.argument as never));
    } catch (error) {
      send = this.packThrown(error, false);
    }
    this.environment?.setInSubject(false);
    // Unhandled rejections surface now, and so count for the request that caused them.
    await this.platform.nextTurn();
    if (this.open === request) send();
  }

  /** For an error that nothing awaited. */
  reportStray(error: unknown): void {
    this.open = undefined;
    this.packThrown(error, true)();
  }

  private get seat(): Seat {
    this.seats[this.seatNumber] ??= {};
    return this.seats[this.seatNumber];
  }

  private get match(): PeerMatch {
    return this.seat.match as PeerMatch;
  }

  private turnTo(seat: number | undefined): void {
    const next = seat ?? OWN_SEAT;
    if (next !== this.seatNumber) {
      this.globals.change(this.seatNumber, next);
      this.environment.turnTo(next);
      this.seatNumber = next;
    }
    this.heartbeat.place.peer = seat === undefined ? undefined : seat % PEERS_MAX;
    this.heartbeat.place.ruling = undefined;
    this.environment?.setInSubject(true);
  }

  private async importInstance(url: string): Promise<ModuleInstance> {
    const { environment, heartbeat } = this;
    await heartbeat.enter(0, 'import');
    heartbeat.askForTime();
    environment.startImport();
    const subject = (await this.platform.importModule(url)).default as Subject;
    const taken = new Uint8Array(branchCounters().length);
    this.globals.mayHaveNew = true;
    return { subject, environment, heartbeat, earlierCallSites: new Map(), taken };
  }

  private packValue(value: unknown): () => void {
    try {
      return this.platform.pack({ type: 'done', value, observations: this.takeObservations() });
    } catch (error) {
      const cause = (error as Error).message.replace(/\s+/g, ' ').slice(-200);
      const { system } = this.heartbeat.place;
      throw new InputError(`${system}() must return data that can be cloned: ${cause}`);
    }
  }

  private packThrown(error: unknown, isStray: boolean): () => void {
    const { name, message, stack } = (error ?? {}) as Partial<Error>;
    // By name, since a subject is bundled with its own copy of the class.
    const isInputError = name === 'InputError';
    const described = typeof message === 'string' ? `${name}: ${message}` : showValue(error).text;
    const { tick, system, ruling, peer } = this.heartbeat.place;
    const thrown = {
      // The call that the peer happens to be in is not the one that caused a stray error.
      place: { tick, system: isStray ? 'step' : system, ruling, peer },
      message: isInputError ? `${message}` : described + (isStray ? ' (nothing awaited it)' : ''),
      stack: String(stack ?? ''),
      thrownAt: Reflect.get(Object(error), CRASH_PLACE),
      isInputError,
      isStray,
      drewAgain: this.environment?.drewAgain ?? false,
    };
    return this.platform.pack({ type: 'thrown', thrown, observations: this.takeObservations() });
  }

  private takeObservations(): FlatObservations {
    return flatten(this.seats.flatMap(({ match }) => match?.observer.observations.splice(0) ?? []));
  }
}
