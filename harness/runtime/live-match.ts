import type { TimedCommand } from '../contract/scenario.js';
import type { Simulation } from '../contract/simulation.js';
import type { Subject } from '../contract/subject.js';
import type { Environment } from '../differences/install-environment.js';
import { copyState } from '../state/copy-state.js';
import { digestState } from '../state/digest-state.js';
import { mapParts } from '../state/map-parts.js';
import {
  checkHash,
  checkMessages,
  checkPosition,
  checkSimulation,
  requireMethods,
} from './check-simulation.js';
import { PeerHandle } from './peer-handle.js';
import type { PhaseRecorder } from './phase-recorder.js';
import type { MatchOptions, Sighting, Stretch, TimedMessage, Usage } from './protocol.js';
import type { Pulse } from './pulse.js';
import { STAGE } from './stages.js';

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

/** One simulation inside a peer, from `create` to `dispose`. */
export class LiveMatch {
  private simulation!: Required<Simulation>;
  private methods = new Set<string>();
  private tick = 0;
  private serial: number;
  private marks = 0;
  private latestCall = 'step';
  /** A mark cannot wait, so it reads nothing from a simulation that answers with promises. */
  private readsAreAsync = false;
  private readonly handle: PeerHandle;

  constructor(
    private readonly options: MatchOptions,
    private readonly environment: Environment,
    private readonly pulse: Pulse,
    private readonly sightings: Sighting[],
    private readonly recorder: PhaseRecorder,
  ) {
    this.serial = options.firstSerial;
    this.handle = new PeerHandle(options, {
      mark: (system) => this.mark(system),
      areWatched: () => {
        this.readsAreAsync = false;
        return this.recorder.focus?.phases !== undefined;
      },
    });
    this.turnToNextObservation();
  }

  async create(subject: Subject): Promise<string[]> {
    await this.enter('create', STAGE.start);
    this.simulation = (await subject.create(this.handle.peer)) as Required<Simulation>;
    this.methods = new Set(checkSimulation(this.simulation, subject));
    await this.observe('create');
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
        const due = takeDue(stretch[list], tick);
        if (due.length > 0) await this.deliver(due, stage, method);
      }
      this.marks = 0;
      await this.run('step', STAGE.step, () => simulation.step());
      if (this.methods.has('send')) {
        await this.enter('send', STAGE.send);
        for (const bytes of checkMessages(await simulation.send()))
          sent.push({ tick, bytes: new Uint8Array(bytes) });
      }
      await this.observe('step');
    }
    return sent;
  }

  async call(method: string, args: unknown[]): Promise<unknown> {
    requireMethods(this.methods, [method]);
    this.latestCall = method;
    await this.enter(method, STAGE.call);
    const result = await Reflect.get(this.simulation, method).apply(this.simulation, args);
    if (!this.recorder.focus?.phases) return result;
    const copy = structuredClone(result);
    await this.recordPhase(STAGE.call, method);
    return copy;
  }

  async restore(snapshot: unknown, tick: number): Promise<void> {
    requireMethods(this.methods, ['restore']);
    this.tick = tick;
    await this.enter('restore', STAGE.call + 1);
    await this.simulation.restore(snapshot as never);
    await this.observe('restore');
  }

  observeAfterCall(): Promise<void> {
    return this.observe(this.latestCall);
  }

  async digestParts(): Promise<Map<string, number>> {
    await this.enter('state', STAGE.observe);
    const digests = new Map<string, number>();
    mapParts(await this.readState(), (part, id) => digests.set(id, this.digestOf(part)));
    return digests;
  }

  async copyOfState(partsLeftOut?: ReadonlySet<string>): Promise<unknown> {
    await this.enter('state', STAGE.observe);
    const state = await this.readState();
    if (!partsLeftOut) return copyState(state);
    return copyState(mapParts(state, (part, id) => (partsLeftOut.has(id) ? null : part)));
  }

  async dispose(): Promise<Usage> {
    await this.enter('dispose', STAGE.call + 2);
    if (this.methods.has('dispose')) await this.simulation.dispose();
    return {
      probes: this.handle.probes,
      effects: [...this.handle.takeEffects(), ...this.environment.takeEffects()],
      slowestCallMs: this.pulse.takeSlowestCallMs(),
    };
  }

  private enter(system: string, order: number): Promise<void> | undefined {
    this.environment.enter(this.options.seed, this.tick, order);
    return this.pulse.enter(this.tick, system);
  }

  private async run(system: string, order: number, call: () => unknown): Promise<void> {
    await this.enter(system, order);
    await call();
    if (this.recorder.focus?.phases) await this.recordPhase(order, system);
  }

  private async deliver(
    commands: TimedCommand[],
    stage: 'apply' | 'local' | 'fault',
    method: 'apply' | 'applyLocal' | 'injectFault',
  ): Promise<void> {
    for (let index = 0; index < commands.length; index++) {
      const { type, args } = commands[index];
      if (stage === 'local') this.handle.noteEffect('local-commands');
      await this.run(`${stage}:${type}`, STAGE[stage] + index, () =>
        this.simulation[method]({ type, args }),
      );
    }
  }

  private async renderFrames(): Promise<void> {
    const { frames } = this.options;
    if (frames.length > 0) this.handle.noteEffect('frames');
    const times = frames.length > 0 ? frames[(this.tick - 1) % frames.length] : ONE_FRAME;
    for (let index = 0; index < times.length; index++) {
      await this.enter('frame', STAGE.frame + index);
      await this.simulation.frame(times[index]);
    }
    if (this.recorder.focus?.phases) await this.recordPhase(STAGE.frame, 'frame');
  }

  private readFocus(): unknown {
    return this.recorder.focus?.phases === 'hash'
      ? this.simulation.hash()
      : this.simulation.state();
  }

  private async recordPhase(order: number, system: string): Promise<void> {
    try {
      this.recorder.record(order, system, await this.readFocus(), this.options);
    } catch {
      // State need only be readable between ticks. The phase then counts with the next one.
    }
  }

  private mark(system: string): void {
    if (!this.recorder.focus?.phases || this.readsAreAsync) return;
    if (this.pulse.place.system !== 'step') return;
    try {
      const value = this.readFocus();
      if (value instanceof Promise) value.catch(() => {});
      else this.recorder.record(STAGE.mark + this.marks++, String(system), value, this.options);
    } catch {
      // As in `recordPhase`.
    }
  }

  private noteIfAsync<Value>(value: Value): Value {
    if (value instanceof Promise) this.readsAreAsync = true;
    return value;
  }

  private async observe(cause: string): Promise<void> {
    const { simulation, methods, options, recorder, tick } = this;
    const hasBytes = methods.has('stateBytes');
    await this.enter('state', STAGE.observe);
    const view = await this.noteIfAsync(hasBytes ? simulation.stateBytes() : simulation.state());
    const { digest, hiddenFloats, hiddenDoubles, empty } = digestState(view, options);
    const isSampled = hasBytes && tick === options.sampleTick;
    const sample = isSampled ? this.digestOf(await this.readState()) : undefined;
    const position = methods.has('position')
      ? checkPosition(await simulation.position())
      : undefined;
    let hash: Sighting['hash'] = digest;
    if (methods.has('hash')) {
      await this.enter('hash', STAGE.observe + 1);
      hash = checkHash(await this.noteIfAsync(simulation.hash()));
    }
    this.sightings.push({
      peer: options.index,
      serial: this.serial++,
      tick,
      cause,
      digest,
      hash,
      position,
      detected: this.handle.detected,
      hiddenFloats,
      hiddenDoubles,
      empty: empty && !methods.has('hash'),
      sample,
      capture: recorder.focus && (await this.capture()),
    });
    this.handle.detected = undefined;
    if (options.focus.length === 0) return;
    this.turnToNextObservation();
    if (recorder.focus?.phases) await this.recordPhase(STAGE.start, 'step');
  }

  private async readState(): Promise<unknown> {
    const state = await this.simulation.state();
    // A vast state takes seconds to digest, which must not count against the call that built it.
    await this.pulse.enter(this.tick, 'state');
    return state;
  }

  private digestOf(value: unknown): number {
    return digestState(value, this.options).digest;
  }

  private async capture(): Promise<Sighting['capture']> {
    const wantsPositions = this.recorder.focus?.positions && this.methods.has('positions');
    const positions = wantsPositions
      ? structuredClone(await this.simulation.positions())
      : undefined;
    return this.recorder.capture(await this.simulation.state(), positions);
  }

  private turnToNextObservation(): void {
    this.recorder.turnTo(this.options.focus.find(({ serial }) => serial === this.serial));
  }
}
