import { HAS_DIGEST, IS_NATIVE, RUNTIME_LINK } from '../contract/driver-link.js';
import type { TimedCommand } from '../contract/scenario.js';
import type { Command, Simulation } from '../contract/simulation.js';
import { hasRoles } from '../contract/simulation.js';
import { copyOfArguments } from '../contract/tagged-json.js';
import { takeBranches } from './branches.js';
import { checkMessages, checkSimulation, requireMethods } from './check-simulation.js';
import { andThen, eagerly, type Pending, pendingOf } from './eagerly.js';
import { realNowMs } from './heartbeat.js';
import { Referee } from './legal.js';
import { NativeLink } from './native-link.js';
import type { ModuleInstance } from './observer.js';
import { Observer } from './observer.js';
import { PeerHandle } from './peer-handle.js';
import type { MatchOptions, PlayRequest, PlayResult, Usage } from './protocol.js';
import { playWithRollback } from './rollback.js';
import { type Arrival, type Op, opsOf, type SentMessage, STAGE, type Stretch } from './tick.js';
import { branchWork, WORK } from './work.js';

/** A chain of promises this short, which a call has left behind, runs to its end before the next call. */
const MICROTASK_LINKS = 5;

/** One simulation inside a peer, from `create` to `dispose`. Every call into it is made here. */
export class PeerMatch {
  simulation!: Required<Simulation>;
  methods = new Set<string>();
  tick: number;
  readonly handle: PeerHandle;
  readonly observer: Observer;
  readonly native: NativeLink;
  readonly referee: Referee;
  /** The tick since which `isOver` has said so. */
  endTick: number | undefined;
  /** Whether its commands go to the referee. */
  isRefereed = false;
  /** Commands applied on this tick. */
  applied = 0;
  /** What no count of branches shows. */
  private ownWork = WORK.match;
  private playingMs = 0;
  private readonly sent: SentMessage[] = [];
  private marks = 0;
  private latestCall = 'step';

  constructor(
    private readonly instance: ModuleInstance,
    private readonly options: MatchOptions,
  ) {
    this.tick = options.startTick ?? 0;
    const observer = new Observer(this, instance, options);
    this.observer = observer;
    this.handle = new PeerHandle(options, {
      mark: (system) => {
        if (observer.watchesPhases) observer.recordMark(STAGE.mark + this.marks++, String(system));
      },
      areWatched: () => observer.askIfMarksAreWatched(),
    });
    this.referee = new Referee(this, instance);
    this.native = new NativeLink(this, instance, options);
    Reflect.set(this.handle.peer, RUNTIME_LINK, () => this.native.open());
  }

  get hasEnded(): boolean {
    return this.endTick !== undefined;
  }

  /** A session's netcode goes on after the end, since the others may still need it to get there. */
  private get isIdle(): boolean {
    return this.hasEnded && this.options.peers === undefined;
  }

  /** What the match has cost so far. */
  get work(): number {
    return this.ownWork + branchWork() + this.observer.work + this.native.work;
  }

  async create(): Promise<string[]> {
    const { subject, environment } = this.instance;
    const startMs = realNowMs();
    environment.startMatch(this.options.seed, this.options.draws);
    await this.enter('create', STAGE.start);
    const created = subject.create(this.handle.peer);
    if (pendingOf(created)) this.ownWork += WORK.loading;
    this.simulation = (await created) as Required<Simulation>;
    this.methods = new Set(
      checkSimulation(this.simulation, subject, this.options.peers !== undefined),
    );
    this.observer.reader.mayBePlain = hasRoles(this.methods);
    await this.observeAfter('create');
    this.playingMs += realNowMs() - startMs;
    const { isUsed, digest } = this.native;
    return [...this.methods, ...(isUsed ? [IS_NATIVE] : []), ...(digest ? [HAS_DIGEST] : [])];
  }

  async play(request: PlayRequest): Promise<PlayResult> {
    const { stretch, isRefereed = false, rollbackTicks } = request;
    const startMs = realNowMs();
    this.isRefereed = isRefereed;
    this.observer.request = request;
    this.observer.hasDeparted = false;
    if (stretch.frames.length > 0 && this.methods.has('frame')) this.handle.noteEffect('frames');
    await (rollbackTicks ? playWithRollback(this, stretch, rollbackTicks) : this.playOps(stretch));
    this.observer.request = undefined;
    this.playingMs += realNowMs() - startMs;
    return { tick: this.tick, sent: this.sent.splice(0), rulings: this.referee.rulings.splice(0) };
  }

  async playOps(stretch: Stretch): Promise<void> {
    // What has been sent ahead cannot be taken back.
    const mayStop = this.isRefereed || !this.native.sendAhead(stretch);
    for (const op of opsOf(stretch, this.methods)) {
      if (mayStop && this.observer.hasDeparted) return;
      const pending = this.perform(op);
      if (pending) await pending;
      if (this.mayDefer(op) && !this.instance.environment.isCatchingUp)
        for (let link = 0; link < MICROTASK_LINKS; link++) await undefined;
    }
  }

  perform({ method, tick, argument, place }: Op): Pending {
    const order = STAGE[method] + (place ?? 0);
    this.ownWork += WORK.op;
    if (method === 'callbacks') return this.beginTick(tick);
    if (method === 'observe') return pendingOf(this.observer.observeTick());
    if (method === 'send') return pendingOf(eagerly(this.send(order)));
    if (method === 'apply') {
      const command = argument as TimedCommand;
      if (place === undefined) return this.isIdle ? undefined : this.apply(command);
      if (this.isRefereed) return pendingOf(eagerly(this.referee.apply(command, place)));
      return this.hasEnded ? undefined : this.apply(command);
    }
    const { simulation } = this;
    if (method === 'receive' || method === 'connection')
      return this.run(method, order, () => this.deliver(argument as Arrival));
    if (this.isIdle) return undefined;
    if (method === 'step') return this.run(method, order, () => simulation.step());
    if (method === 'frame')
      return this.run(method, order, () => simulation.frame(Number(argument)));
    const { type, args } = argument as Command;
    if (method === 'applyLocal') this.handle.noteEffect('local-commands');
    return this.run(`${method === 'applyLocal' ? 'local' : 'fault'}:${type}`, order, () =>
      simulation[method]({ type, args: copyOfArguments(args) }),
    );
  }

  async call(method: string, args: unknown[]): Promise<unknown> {
    requireMethods(this.methods, [method]);
    this.latestCall = method;
    // What a call brings in has been cloned, and has lost its classes on the way.
    if (args.length > 0) this.observer.reader.mayBePlain = true;
    await this.enter(method, STAGE.call);
    const result = await Reflect.get(this.simulation, method).apply(this.simulation, args);
    if (!this.observer.watchesPhases) return result;
    const copy = structuredClone(result);
    await this.observer.recordPhase(STAGE.call, method);
    return copy;
  }

  async restore(snapshot: unknown, tick: number): Promise<void> {
    requireMethods(this.methods, ['restore']);
    this.tick = tick;
    this.observer.reader.mayBePlain = true;
    await this.enter('restore', STAGE.call + 1);
    await this.simulation.restore(snapshot as never);
    await this.observeAfter('restore');
  }

  async observeAfter(cause = this.latestCall): Promise<void> {
    await this.askIfOver();
    await this.observer.observe(cause);
  }

  async dispose(): Promise<Usage> {
    const { environment, heartbeat } = this.instance;
    await this.enter('dispose', STAGE.call + 2);
    await environment.finishWork();
    if (this.methods.has('dispose')) await this.simulation.dispose();
    if (await environment.afterMatch()) this.ownWork += WORK.collection;
    const { reader, readingMs, heaviest } = this.observer;
    return {
      probes: this.handle.probes,
      effects: [...this.handle.takeEffects(), ...environment.takeEffects()],
      slowestCallMs: heartbeat.takeSlowestCallMs(),
      work: this.work,
      branches: takeBranches(),
      endTick: this.endTick,
      gameMs: Math.max(0, this.playingMs - readingMs),
      readingMs,
      heaviest,
      unreached: [...this.native.unreached],
      warnings: [...this.native.warnings],
      doubts: environment.takeDoubts(),
      ignored: [...reader.matched],
      functions: [...reader.functions],
    };
  }

  /** The call into the subject that was made last. */
  get system(): string {
    return this.instance.heartbeat.place.system;
  }

  /** Comes before every call into the subject. */
  enter(system: string, order: number): Pending {
    this.referee.knownDigest = undefined;
    this.instance.environment.enter(this.tick, order);
    return this.instance.heartbeat.enter(this.tick, system);
  }

  /** Callbacks take turns of their own, and a session runs all that is left when the peer's tick ends. */
  private mayDefer({ method }: Op): boolean {
    const endsTick = method === 'send' || method === 'observe';
    return method !== 'callbacks' && !(endsTick && this.options.peers);
  }

  private beginTick(tick: number): Pending {
    if (tick > this.tick + 1) this.instance.environment.sleep(tick - this.tick - 1);
    this.tick = tick;
    this.applied = this.marks = 0;
    const runCallbacks = this.instance.environment.beforeTick(tick);
    if (!runCallbacks || this.isIdle) return undefined;
    this.ownWork += WORK.callbacks;
    return this.run('callbacks', STAGE.callbacks, runCallbacks);
  }

  apply({ type, args }: Command): Pending {
    const run = () =>
      this.run(`apply:${type}`, STAGE.apply + this.applied++, () =>
        this.simulation.apply({ type, args: copyOfArguments(args) }),
      );
    // What was legal for the healthy peer need not be for a damaged one.
    const isDamaged = this.tick >= (this.options.faultTick ?? Infinity);
    if (!isDamaged || !this.instance.subject.legalCommands) return run();
    return (async () => run())().catch(() => {});
  }

  private deliver({ from, bytes, isUp }: Arrival): unknown {
    const { simulation } = this;
    if (bytes && this.instance.subject.session) return simulation.receive(bytes, from);
    // Without a session it has one argument, and a second could mean something else to it.
    if (bytes) return Reflect.apply(simulation.receive, simulation, [bytes]);
    for (const sent of this.sent) sent.staleFor = [...(sent.staleFor ?? []), from];
    return simulation.connection(from, isUp as boolean);
  }

  private *send(order: number): Generator<unknown, void> {
    yield this.enter('send', order);
    checkMessages(yield this.simulation.send(), this.tick, this.sent);
  }

  private run(system: string, order: number, call: () => unknown): Pending {
    const called = andThen(this.enter(system, order), () => pendingOf(call()));
    const asked = andThen(called, this.askIfOver);
    const { observer } = this;
    return observer.watchesPhases
      ? andThen(asked, () => observer.recordPhase(order, system))
      : asked;
  }

  /** It is asked after every call, and counts as part of that one. */
  private readonly askIfOver = (): Pending => {
    const { subject } = this.instance;
    if (!subject.isOver) return undefined;
    const answer = subject.isOver(this.simulation);
    const keep = (isOver: unknown) => {
      this.endTick = isOver ? (this.endTick ?? this.tick) : undefined;
    };
    return pendingOf(answer)?.then(keep) ?? void keep(answer);
  };
}
