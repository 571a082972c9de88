import { HAS_DIGEST, IS_NATIVE, RUNTIME_LINK } from '../contract/driver-link.js';
import type { Command, Simulation } from '../contract/simulation.js';
import { hasRoles } from '../contract/simulation.js';
import { isInput } from '../contract/subject.js';
import { asStored, copyOfArguments } from '../contract/tagged-json.js';
import { digestState } from '../state/state-reader.js';
import { takeBranches } from './branches.js';
import {
  checkLegalCommands,
  checkMessages,
  checkSimulation,
  requireMethods,
} from './check-simulation.js';
import { NativeLink } from './native-link.js';
import type { ModuleInstance } from './observer.js';
import { Observer } from './observer.js';
import { PeerHandle } from './peer-handle.js';
import type { MatchOptions, Stretch, StretchResult, TimedMessage, Usage } from './protocol.js';
import { STAGE } from './protocol.js';

const ONE_FRAME = [1 / 60];
const NOTHING_DUE: never[] = [];
const ONE_SIDED = [
  { list: 'localCommands', stage: 'local', method: 'applyLocal' },
  { list: 'faults', stage: 'fault', method: 'injectFault' },
] as const;

/** A call that has not returned yet, if it has not. Awaiting the others would slow the guided search by half. */
export type Pending = Promise<unknown> | undefined;

const pendingOf = (result: unknown): Pending =>
  typeof (result as Pending)?.then === 'function' ? Promise.resolve(result) : undefined;

export const andThen = (pending: Pending, next: () => Pending): Pending =>
  pending ? pending.then(next) : next();

/** Takes a tick's items from the front of a list that is in tick order. */
function takeDue<Item extends { tick: number }>(items: Item[], tick: number): Item[] {
  let count = 0;
  while (count < items.length && items[count].tick <= tick) count++;
  return count === 0 ? NOTHING_DUE : items.splice(0, count);
}

/** One simulation inside a peer, from `create` to `dispose`. Every call into it is made here. */
export class PeerMatch {
  simulation!: Required<Simulation>;
  methods = new Set<string>();
  tick = 0;
  readonly handle: PeerHandle;
  readonly observer: Observer;
  readonly native: NativeLink;
  /** What `isOver` last said. */
  hasEnded = false;
  /** What took time that no count of branches shows: an asynchronous `create`, a collection, timers. */
  readonly delays = { loaded: false, collected: false, ticksWithCallbacks: 0 };
  private readonly sent: TimedMessage[] = [];
  private marks = 0;
  /** Commands applied on this tick. */
  private applied = 0;
  private latestCall = 'step';

  constructor(
    private readonly instance: ModuleInstance,
    private readonly options: MatchOptions,
  ) {
    const observer = new Observer(this, instance, options);
    this.observer = observer;
    this.handle = new PeerHandle(options, {
      mark: (system) => {
        if (observer.watchesPhases) observer.recordMark(STAGE.mark + this.marks++, String(system));
      },
      areWatched: () => observer.askIfMarksAreWatched(),
    });
    this.native = new NativeLink(this, instance, options);
    Reflect.set(this.handle.peer, RUNTIME_LINK, () => this.native.open());
  }

  async create(): Promise<string[]> {
    const { subject } = this.instance;
    this.instance.environment.startMatch(this.options.seed, this.options.draws);
    await this.enter('create', STAGE.start);
    const created = subject.create(this.handle.peer);
    this.delays.loaded = pendingOf(created) !== undefined;
    this.simulation = (await created) as Required<Simulation>;
    this.methods = new Set(checkSimulation(this.simulation, subject));
    this.observer.reader.mayBePlain = hasRoles(this.methods);
    await this.askIfOver();
    await this.observer.observe('create');
    const { isUsed, digest } = this.native;
    return [...this.methods, ...(isUsed ? [IS_NATIVE] : []), ...(digest ? [HAS_DIGEST] : [])];
  }

  async play(stretch: Stretch): Promise<StretchResult> {
    const { simulation, instance } = this;
    const { inputs } = stretch;
    const illegal: number[] = [];
    let commandsGiven = 0;
    this.native.sendAhead(stretch);
    while (this.tick < stretch.toTick) {
      await this.beginTick();
      const { tick } = this;
      for (const [index, { bytes }] of takeDue(stretch.inbox, tick).entries()) {
        await this.run('receive', STAGE.receive + index, () => simulation.receive(bytes));
      }
      const due = takeDue(stretch.commands, tick);
      for (const command of due)
        if (isInput(instance.subject, command)) inputs[command.type] = command.args;
      for (const type in inputs) await this.apply({ type, args: copyOfArguments(inputs[type]) });
      for (const command of due) {
        const place = commandsGiven++;
        if (isInput(instance.subject, command)) continue;
        if (stretch.dropsIllegal && !(await this.isLegal(command))) illegal.push(place);
        else await this.apply(command);
      }
      for (const { list, stage, method } of ONE_SIDED) {
        for (const [index, { type, args }] of takeDue(stretch[list], tick).entries()) {
          if (this.hasEnded) break;
          if (stage === 'local') this.handle.noteEffect('local-commands');
          await this.run(`${stage}:${type}`, STAGE[stage] + index, () =>
            simulation[method]({ type, args }),
          );
        }
      }
      await this.step();
      if (tick >= (this.options.observesFromTick ?? 0)) await this.observer.observe('step');
    }
    return { sent: this.sent.splice(0), illegal };
  }

  /** A tick's frames wait for the next tick, so that a snapshot sees the state that was compared. */
  beginTick(): Pending {
    const hasFrames = this.tick > 0 && this.methods.has('frame') && !this.hasEnded;
    return hasFrames ? this.renderFrames().then(this.countTick) : this.countTick();
  }

  apply({ type, args }: Command): Pending {
    if (this.hasEnded) return undefined;
    const applied = this.run(`apply:${type}`, STAGE.apply + this.applied++, () =>
      this.simulation.apply({ type, args }),
    );
    // What was legal for the healthy peer need not be for a damaged one.
    const isDamaged = this.tick >= (this.options.faultTick ?? Infinity);
    return isDamaged && this.instance.subject.legalCommands ? applied?.catch(() => {}) : applied;
  }

  /** The next command takes the place of the last, which is not to be part of the scenario. */
  forgetLastCommand(): void {
    this.applied--;
  }

  step(): Pending {
    const stepped = this.hasEnded
      ? undefined
      : this.run('step', STAGE.step, () => this.simulation.step());
    return andThen(stepped, this.send);
  }

  async legalCommands(): Promise<readonly Command[]> {
    if (this.hasEnded) return [];
    await this.enter('legalCommands', STAGE.observe + 2);
    return checkLegalCommands(await this.instance.subject.legalCommands?.(this.simulation));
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
    await this.askIfOver();
    await this.observer.observe('restore');
  }

  async observeAfterCall(): Promise<void> {
    await this.askIfOver();
    await this.observer.observe(this.latestCall);
  }

  async dispose(): Promise<Usage> {
    const { environment, heartbeat } = this.instance;
    await this.enter('dispose', STAGE.call + 2);
    await environment.finishWork();
    if (this.methods.has('dispose')) await this.simulation.dispose();
    this.delays.collected = await environment.afterMatch();
    return {
      probes: this.handle.probes,
      effects: [...this.handle.takeEffects(), ...environment.takeEffects()],
      slowestCallMs: heartbeat.takeSlowestCallMs(),
      branches: takeBranches(),
      hasEnded: this.hasEnded,
      unreached: [...this.native.unreached],
      warnings: [...this.native.warnings],
      ignored: [...this.observer.reader.matched],
      functions: [...this.observer.reader.functions],
    };
  }

  /** The call into the subject that was made last. */
  get system(): string {
    return this.instance.heartbeat.place.system;
  }

  /** Comes before every call into the subject. */
  enter(system: string, order: number): Promise<void> | undefined {
    this.instance.environment.enter(this.tick, order);
    return this.instance.heartbeat.enter(this.tick, system);
  }

  frameTimesAfter(tick: number): readonly number[] {
    const { frames } = this.options;
    return frames.length > 0 ? frames[(tick - 1) % frames.length] : ONE_FRAME;
  }

  private run(system: string, order: number, call: () => unknown): Pending {
    const beat = this.enter(system, order);
    if (this.options.isHurried && !beat) return andThen(pendingOf(call()), this.askIfOver);
    return this.runInTurn(beat, system, order, call);
  }

  private async runInTurn(beat: Pending, system: string, order: number, call: () => unknown) {
    await beat;
    await call();
    if (this.instance.subject.isOver) await this.askIfOver();
    if (this.observer.watchesPhases) await this.observer.recordPhase(order, system);
  }

  private readonly countTick = (): Pending => {
    this.tick++;
    this.applied = this.marks = 0;
    const runCallbacks = this.instance.environment.beforeTick(this.tick);
    if (runCallbacks) this.delays.ticksWithCallbacks++;
    return runCallbacks && !this.hasEnded
      ? this.run('callbacks', STAGE.callbacks, runCallbacks)
      : undefined;
  };

  private readonly askIfOver = (): Pending => {
    const { subject } = this.instance;
    if (!subject.isOver) return undefined;
    // It is asked after every call, and counts as part of that one.
    const answer = subject.isOver(this.simulation);
    const keep = (isOver: unknown) => {
      this.hasEnded = Boolean(isOver);
    };
    return pendingOf(answer)?.then(keep) ?? void keep(answer);
  };

  private readonly send = (): Pending => {
    if (!this.methods.has('send')) return undefined;
    return andThen(this.enter('send', STAGE.send), async () => {
      for (const bytes of checkMessages(await this.simulation.send())) {
        this.sent.push({ tick: this.tick, bytes: new Uint8Array(bytes) });
      }
    });
  };

  async isLegal({ type, args }: Command): Promise<boolean> {
    const digestOf = (value: unknown) => digestState(value, { exact: false }).digest;
    const wanted = digestOf(args);
    const legal = await this.legalCommands();
    return legal.some((one) => one.type === type && digestOf(asStored(one.args)) === wanted);
  }

  private async renderFrames(): Promise<void> {
    if (this.options.frames.length > 0) this.handle.noteEffect('frames');
    const times = this.frameTimesAfter(this.tick);
    for (let index = 0; index < times.length; index++) {
      await this.enter('frame', STAGE.frame + index);
      await this.simulation.frame(times[index]);
    }
    await this.askIfOver();
    if (this.observer.watchesPhases) await this.observer.recordPhase(STAGE.frame, 'frame');
  }
}
