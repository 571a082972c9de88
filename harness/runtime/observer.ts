import type { Shortcuts } from '../contract/driver-link.js';
import type { Simulation } from '../contract/simulation.js';
import type { Subject } from '../contract/subject.js';
import type { Environment } from '../differences/environment.js';
import type { RawCallSite } from '../differences/usage-log.js';
import { StateReader } from '../state/state-reader.js';
import { checkHash, checkPosition } from './check-simulation.js';
import type { Heartbeat } from './heartbeat.js';
import type { PeerHandle } from './peer-handle.js';
import type { Capture, Focus, MatchOptions, PeerObservation, Phase } from './protocol.js';
import { STAGE } from './protocol.js';

/** What lasts through all the matches of one import of the subject. */
export interface ModuleInstance {
  subject: Subject;
  environment: Environment;
  heartbeat: Heartbeat;
  /** A value made at import or in an earlier match can be the cause of a later failure. */
  earlierCallSites: Map<string, RawCallSite>;
}

/** The match that is observed. */
interface Observed {
  readonly simulation: Required<Simulation>;
  readonly methods: ReadonlySet<string>;
  readonly tick: number;
  readonly handle: PeerHandle;
  readonly native: Pick<Shortcuts, 'digest'>;
  enter(system: string, order: number): Promise<void> | undefined;
}

const EARLIER_CALL_SITES_MAX = 32;

function readableFields(simulation: object): unknown {
  const reader = new StateReader({ exact: false });
  reader.mayBePlain = true;
  const fields = Object.keys(simulation).flatMap((key) => {
    try {
      const value = Reflect.get(simulation, key);
      reader.digest(value);
      return [[key, value]];
    } catch {
      // A socket or a renderer: nobody has promised that these can be read.
      return [];
    }
  });
  return reader.copy(Object.fromEntries(fields));
}

/** Reads one simulation: a digest on each tick, and more where the harness has put a focus. */
export class Observer {
  /** Those that have not been sent yet. */
  readonly observations: PeerObservation[] = [];
  readonly reader: StateReader;
  private readonly ignore: string[];
  /** What is asked of the next observation. */
  private focus: Focus | undefined;
  private serial: number;
  private phases: Phase[] = [];
  private stateAtOrder: unknown;
  /** A mark cannot wait, so it reads nothing from a simulation that answers with promises. */
  private readsAreAsync = false;

  constructor(
    private readonly match: Observed,
    private readonly instance: ModuleInstance,
    private readonly options: MatchOptions,
  ) {
    this.ignore = Object.keys(instance.subject.ignore ?? {});
    const onLarge = () => instance.heartbeat.askForTime();
    this.reader = new StateReader({ exact: options.exact, ignore: this.ignore, onLarge });
    this.serial = options.firstSerial;
    this.turnToNextObservation();
  }

  get watchesPhases(): boolean {
    return this.focus?.phases !== undefined;
  }

  async observe(cause: string): Promise<void> {
    const { match, options } = this;
    const { simulation, methods, tick, handle } = match;
    // Bytes have no paths to ignore.
    const hasBytes = methods.has('stateBytes') && this.ignore.length === 0;
    await match.enter('state', STAGE.observe);
    const summary = hasBytes ? simulation.stateBytes() : match.native.digest?.(options.exact);
    const view = await this.noteIfAsync(hasBytes || summary ? summary : simulation.state());
    const { digest, classes, hiddenFloats, hiddenDoubles, empty } = this.reader.digest(view);
    const isSampled = hasBytes && tick === options.sampleTick;
    const sample = isSampled ? this.reader.digest(await this.readState()).digest : undefined;
    const position = methods.has('position')
      ? checkPosition(await simulation.position())
      : undefined;
    let hash: PeerObservation['hash'] = digest;
    if (methods.has('hash')) {
      await match.enter('hash', STAGE.observe + 1);
      hash = checkHash(await this.noteIfAsync(simulation.hash()));
    }
    this.observations.push({
      peer: options.index,
      serial: this.serial++,
      tick,
      cause,
      digest,
      classes,
      mayBePlain: this.reader.mayBePlain,
      hash,
      position,
      detected: handle.detected,
      repaired: handle.repaired,
      hiddenFloats,
      hiddenDoubles,
      empty: empty && !methods.has('hash'),
      sample,
      capture: this.focus && (await this.capture()),
    });
    handle.detected = undefined;
    handle.repaired = undefined;
    if (options.focus.length === 0) return;
    this.turnToNextObservation();
    if (this.watchesPhases) await this.recordPhase(STAGE.start, 'step');
  }

  /** Undefined where the state cannot be read now, as it need not be. */
  async digestInMidTick(): Promise<number | undefined> {
    const { simulation, methods } = this.match;
    try {
      const hasBytes = methods.has('stateBytes') && this.ignore.length === 0;
      const summary = hasBytes
        ? simulation.stateBytes()
        : this.match.native.digest?.(this.options.exact);
      return this.reader.digest(await (hasBytes || summary ? summary : simulation.state())).digest;
    } catch {
      return undefined;
    }
  }

  async digestParts(): Promise<Map<string, number>> {
    return this.reader.digestParts(await this.readState());
  }

  async copyOfState(partsLeftOut?: ReadonlySet<string>): Promise<unknown> {
    return this.reader.copy(await this.readState(), partsLeftOut);
  }

  /** A simulation that asks this promises to answer at its marks without a promise. */
  askIfMarksAreWatched(): boolean {
    this.readsAreAsync = false;
    return this.watchesPhases;
  }

  async recordPhase(order: number, system: string): Promise<void> {
    try {
      this.record(order, system, await this.readFocus());
    } catch {
      // State need only be readable between ticks. The phase then counts with the next one.
    }
  }

  recordMark(order: number, system: string): void {
    if (this.readsAreAsync || this.instance.heartbeat.place.system !== 'step') return;
    try {
      const value = this.readFocus();
      if (value instanceof Promise) value.catch(() => {});
      else this.record(order, system, value);
    } catch {
      // As in `recordPhase`.
    }
  }

  private record(order: number, system: string, value: unknown): void {
    const { digest, classes } = this.reader.digest(value);
    const callSites = this.instance.environment.takeCallSites();
    this.phases.push({
      order,
      system,
      digest,
      classes,
      mayBePlain: this.reader.mayBePlain,
      callSites,
    });
    if (order <= (this.focus?.stateAtOrder ?? -1)) this.stateAtOrder = this.reader.copy(value);
  }

  private readFocus(): unknown {
    const { simulation } = this.match;
    return this.focus?.phases === 'hash' ? simulation.hash() : simulation.state();
  }

  private noteIfAsync<Value>(value: Value): Value {
    if (value instanceof Promise) this.readsAreAsync = true;
    return value;
  }

  private async readState(): Promise<unknown> {
    await this.match.enter('state', STAGE.observe);
    return this.match.simulation.state();
  }

  private async capture(): Promise<Capture> {
    const { simulation, methods } = this.match;
    const { environment, earlierCallSites } = this.instance;
    const wantsPositions = this.focus?.positions && methods.has('positions');
    const earlier = [...earlierCallSites.values(), ...environment.takeCallSites()];
    return {
      positions: wantsPositions ? structuredClone(await simulation.positions()) : undefined,
      state: this.reader.copy(await simulation.state()),
      fields: this.focus?.fields ? readableFields(simulation) : undefined,
      phases: this.phases,
      stateAtOrder: this.stateAtOrder,
      earlierCallSites: earlier.reverse().slice(0, EARLIER_CALL_SITES_MAX),
    };
  }

  private turnToNextObservation(): void {
    const { environment, earlierCallSites } = this.instance;
    this.focus = this.options.focus.find(({ serial }) => serial === this.serial);
    const sites = this.phases.flatMap((phase) => phase.callSites);
    for (const site of [...sites, ...environment.takeCallSites()]) {
      const key = JSON.stringify([site.builtIn, site.frames[0]]);
      earlierCallSites.delete(key);
      earlierCallSites.set(key, site);
    }
    this.phases = [];
    this.stateAtOrder = undefined;
  }
}
