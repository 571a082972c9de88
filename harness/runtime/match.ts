import type { Simulation } from '../contract/simulation.js';
import { checkMessages, checkSimulation, requireMethods } from './check-simulation.js';
import type { ModuleInstance } from './observer.js';
import { Observer } from './observer.js';
import { PeerHandle } from './peer-handle.js';
import type { MatchOptions, Stretch, TimedMessage, Usage } from './protocol.js';
import { STAGE } from './protocol.js';

const ONE_FRAME = [1 / 60];
const NOTHING_DUE: never[] = [];
const DELIVERIES = [
  { list: 'commands', stage: 'apply', method: 'apply' },
  { list: 'localCommands', stage: 'local', method: 'applyLocal' },
  { list: 'faults', stage: 'fault', method: 'injectFault' },
] as const;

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
  private marks = 0;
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
  }

  async create(): Promise<string[]> {
    const { subject } = this.instance;
    await this.enter('create', STAGE.start);
    this.simulation = (await subject.create(this.handle.peer)) as Required<Simulation>;
    this.methods = new Set(checkSimulation(this.simulation, subject));
    await this.observer.observe('create');
    return [...this.methods];
  }

  async play(stretch: Stretch): Promise<TimedMessage[]> {
    const { simulation } = this;
    const sent: TimedMessage[] = [];
    while (this.tick < stretch.toTick) {
      // A tick's frames wait for the next tick, so that a snapshot sees the state that was compared.
      if (this.tick > 0 && this.methods.has('frame')) await this.renderFrames();
      const tick = ++this.tick;
      for (const [index, { bytes }] of takeDue(stretch.inbox, tick).entries()) {
        await this.run('receive', STAGE.receive + index, () => simulation.receive(bytes));
      }
      for (const { list, stage, method } of DELIVERIES) {
        for (const [index, { type, args }] of takeDue(stretch[list], tick).entries()) {
          if (stage === 'local') this.handle.noteEffect('local-commands');
          const deliver = () => simulation[method]({ type, args });
          await this.run(`${stage}:${type}`, STAGE[stage] + index, deliver);
        }
      }
      this.marks = 0;
      await this.run('step', STAGE.step, () => simulation.step());
      if (this.methods.has('send')) {
        await this.enter('send', STAGE.send);
        for (const bytes of checkMessages(await simulation.send()))
          sent.push({ tick, bytes: new Uint8Array(bytes) });
      }
      await this.observer.observe('step');
    }
    return sent;
  }

  async call(method: string, args: unknown[]): Promise<unknown> {
    requireMethods(this.methods, [method]);
    this.latestCall = method;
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
    await this.enter('restore', STAGE.call + 1);
    await this.simulation.restore(snapshot as never);
    await this.observer.observe('restore');
  }

  observeAfterCall(): Promise<void> {
    return this.observer.observe(this.latestCall);
  }

  async dispose(): Promise<Usage> {
    const { environment, heartbeat } = this.instance;
    await this.enter('dispose', STAGE.call + 2);
    if (this.methods.has('dispose')) await this.simulation.dispose();
    return {
      probes: this.handle.probes,
      effects: [...this.handle.takeEffects(), ...environment.takeEffects()],
      slowestCallMs: heartbeat.takeSlowestCallMs(),
    };
  }

  /** Comes before every call into the subject. */
  enter(system: string, order: number): Promise<void> | undefined {
    this.instance.environment.enter(this.options.seed, this.tick, order);
    return this.instance.heartbeat.enter(this.tick, system);
  }

  private async run(system: string, order: number, call: () => unknown): Promise<void> {
    await this.enter(system, order);
    await call();
    if (this.observer.watchesPhases) await this.observer.recordPhase(order, system);
  }

  private async renderFrames(): Promise<void> {
    const { frames } = this.options;
    if (frames.length > 0) this.handle.noteEffect('frames');
    const times = frames.length > 0 ? frames[(this.tick - 1) % frames.length] : ONE_FRAME;
    for (let index = 0; index < times.length; index++) {
      await this.enter('frame', STAGE.frame + index);
      await this.simulation.frame(times[index]);
    }
    if (this.observer.watchesPhases) await this.observer.recordPhase(STAGE.frame, 'frame');
  }
}
