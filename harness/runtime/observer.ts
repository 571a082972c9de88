import type { Shortcuts } from '../contract/driver-link.js';
import { CLASSES, OWN_HASH } from '../contract/scenario.js';
import { type Awaitable, hasRoles, type Simulation } from '../contract/simulation.js';
import type { Subject } from '../contract/subject.js';
import type { Environment } from '../differences/environment.js';
import type { RawCallSite } from '../differences/usage-log.js';
import { type StateDigest, StateReader } from '../state/state-reader.js';
import { branchCounters } from './branches.js';
import { checkHash, checkPosition } from './check-simulation.js';
import { eagerly, type Pending, pendingOf } from './eagerly.js';
import { type Heartbeat, realNowMs } from './heartbeat.js';
import type { PeerHandle } from './peer-handle.js';
import type {
  Capture,
  Focus,
  MatchOptions,
  PeerObservation,
  Phase,
  PlayRequest,
  Usage,
} from './protocol.js';
import { Skimmer, SMALL_STATE_WORK } from './skimmer.js';
import { STAGE } from './tick.js';
import { WORK } from './work.js';

/** What lasts through all the matches of one import of the subject. */
export interface ModuleInstance {
  subject: Subject;
  environment: Environment;
  heartbeat: Heartbeat;
  /** A value made at import or in an earlier match can be the cause of a later failure. */
  earlierCallSites: Map<string, RawCallSite>;
  /** For each branch, whether a match that was skimmed has taken it. */
  taken: Uint8Array;
  isWeighed?: boolean;
}

/** The match that is observed. */
interface Observed {
  readonly simulation: Required<Simulation>;
  readonly methods: ReadonlySet<string>;
  readonly tick: number;
  readonly handle: PeerHandle;
  readonly native: Pick<Shortcuts, 'digest'>;
  enter(system: string, order: number): Pending;
}

/** Each holds a stack, and a report shows only the latest few. */
const EARLIER_CALL_SITES_MAX = 32;
const UNREAD: Partial<StateDigest> = {};

function readableFields(simulation: object): unknown {
  const reader = new StateReader({ exact: false });
  reader.mayBePlain = true;
  const fields = Object.keys(simulation).flatMap((key) => {
    try {
      const value = Reflect.get(simulation, key);
      reader.digest(value);
      return typeof value === 'function' ? [] : [[key, value]];
    } catch {
      // A socket or a renderer: nobody has promised that these can be read.
      return [];
    }
  });
  return reader.copy(Object.fromEntries(fields));
}

/** Reads one simulation: a digest on each tick, or on some if that is dear, and more where the harness has put a focus. */
export class Observer {
  /** Those that have not been sent yet. */
  readonly observations: PeerObservation[] = [];
  readonly reader: StateReader;
  /** The stretch that is being played, if one is. */
  request: PlayRequest | undefined;
  /** It was to stop where it is not as expected, and has got there. */
  hasDeparted = false;
  /** What all readings have cost, and what the last one did. */
  work = 0;
  readingWork = 0;
  readingMs = 0;
  heaviest: Usage['heaviest'] = [];
  private readonly ignore: string[];
  private readonly skimmer: Skimmer | undefined;
  /** What is asked of the next observation. */
  private focus: Focus | undefined;
  private serial: number;
  private phases: Phase[] = [];
  private stateAtOrder: unknown;
  private countsBeforeFocus = new Int32Array();
  /** A mark cannot wait, so it reads nothing from a simulation that answers with promises. */
  private readsAreAsync = false;

  constructor(
    private readonly match: Observed,
    private readonly instance: ModuleInstance,
    private readonly options: MatchOptions,
  ) {
    this.ignore = [...Object.keys(instance.subject.ignore ?? {}), ...(options.passedOver ?? [])];
    this.skimmer = options.skim && new Skimmer(options.skim, instance.taken);
    const onLarge = () => instance.heartbeat.askForTime();
    this.reader = new StateReader({ exact: options.exact, ignore: this.ignore, onLarge });
    this.serial = options.firstSerial;
    this.turnToNextObservation();
  }

  get watchesPhases(): boolean {
    return this.focus?.phases !== undefined;
  }

  observeTick(): Awaitable<void> {
    if (this.match.tick >= (this.options.observesFromTick ?? 0)) return this.observe('step');
  }

  observe(cause: string): Awaitable<void> {
    return eagerly(this.observing(cause));
  }

  /** Undefined where the state cannot be read now, as it need not be. */
  async digestInMidTick(): Promise<number | undefined> {
    try {
      return this.digestOf(await this.view()).digest;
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

  /** State need only be readable between ticks. A phase at which it is not counts with the next. */
  recordPhase(order: number, system: string): Pending {
    try {
      const value = this.readFocus();
      const record = (read: unknown) => this.record(order, system, read);
      return (
        pendingOf(value)
          ?.then(record)
          .catch(() => {}) ?? void record(value)
      );
    } catch {
      return undefined;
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

  private *observing(cause: string): Generator<unknown, void> {
    const { match, options } = this;
    const { simulation, methods, tick, handle } = match;
    yield match.enter('state', STAGE.observe);
    const startMs = realNowMs();
    // It is called even where it is not read, since it may sort or fill something in the game.
    const view = yield this.noteIfAsync(this.view());
    const { request } = this;
    const expected = request?.expect?.[tick - request.stretch.fromTick] ?? Number.NaN;
    const read = !request || this.isDue(request, expected) ? this.digestOf(view) : UNREAD;
    const { digest = Number.NaN, hiddenFloats = 0, hiddenDoubles = 0 } = read;
    if (request?.stops && Math.abs(digest - expected) > 0) this.hasDeparted = true;
    const isSampled = this.hasBytes && tick === options.sampleTick;
    const sample = isSampled ? this.digestOf(yield simulation.state()).digest : undefined;
    if (this.readingWork > SMALL_STATE_WORK && tick === request?.stretch.toTick) this.weigh(view);
    this.readingMs += realNowMs() - startMs;
    this.work += WORK.observation;

    const position = methods.has('position')
      ? checkPosition(yield simulation.position())
      : undefined;
    let hash: PeerObservation['hash'] = digest;
    if (methods.has('hash') && !options.passedOver?.includes(OWN_HASH)) {
      yield match.enter('hash', STAGE.observe + 1);
      hash = checkHash(yield this.noteIfAsync(simulation.hash()));
    }
    this.observations.push({
      peer: options.index,
      serial: this.serial++,
      tick,
      cause,
      digest,
      classes: this.countsClasses ? read.classes : undefined,
      order: this.countsOrder ? read.order : undefined,
      mayBePlain: this.reader.mayBePlain,
      hash,
      position,
      detected: handle.detected,
      repaired: handle.repaired,
      hiddenFloats,
      hiddenDoubles,
      empty: read.empty === true && !methods.has('hash'),
      sample,
      capture: this.focus && (yield* this.capture()),
    });
    handle.detected = undefined;
    handle.repaired = undefined;
    if (options.focus.length === 0) return;
    this.turnToNextObservation();
    if (this.watchesPhases) yield this.recordPhase(STAGE.start, 'step');
  }

  /** Bytes have no paths to ignore. */
  private get hasBytes(): boolean {
    return this.match.methods.has('stateBytes') && this.ignore.length === 0;
  }

  private get countsClasses(): boolean {
    return !this.options.passedOver?.includes(CLASSES);
  }

  /** Only peers that have played the same calls need have their Maps and Sets in the same order. */
  private get countsOrder(): boolean {
    const { options, reader, instance } = this;
    return !options.ignoresOrder && !reader.mayBePlain && !instance.environment.hasReordered;
  }

  /** The cheapest thing that is equal whenever the state is. */
  private view(): unknown {
    const { simulation, native } = this.match;
    if (this.hasBytes) return simulation.stateBytes();
    return native.digest?.(this.options.exact) ?? simulation.state();
  }

  /** A peer that follows reads where its reference has, and each reads at the end of a stretch. */
  private isDue({ stretch, expect }: PlayRequest, expected: number): boolean {
    const { tick } = this.match;
    if (!this.skimmer || this.focus || tick === stretch.toTick) return true;
    // Peers that meet at a position get there on different ticks.
    if (hasRoles(this.match.methods)) return true;
    if (expect) return !Number.isNaN(expected);
    return this.skimmer.isDue(tick, this.readingWork);
  }

  /** It takes a slow walk, and one match tells as much as any. */
  private weigh(view: unknown): void {
    if (!this.skimmer || this.options.index > 0 || this.instance.isWeighed) return;
    this.instance.isWeighed = true;
    this.heaviest = this.reader.heaviestPaths(view);
  }

  private digestOf(view: unknown): StateDigest {
    const read = this.reader.digest(view);
    this.readingWork = read.work;
    this.work += read.work;
    return read;
  }

  private record(order: number, system: string, value: unknown): void {
    const read = this.reader.digest(value);
    const state = {
      digest: read.digest,
      classes: this.countsClasses ? read.classes : undefined,
      order: this.countsOrder ? read.order : undefined,
      mayBePlain: this.reader.mayBePlain,
    };
    const callSites = this.instance.environment.takeCallSites();
    this.phases.push({ order, system, state, callSites });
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

  private *capture(): Generator<unknown, Capture> {
    const { simulation, methods } = this.match;
    const { environment, earlierCallSites } = this.instance;
    const wantsPositions = this.focus?.positions && methods.has('positions');
    const earlier = [...earlierCallSites.values(), ...environment.takeCallSites()];
    const counts = branchCounters();
    return {
      branches: [...counts.keys()]
        .filter((at) => counts[at] !== this.countsBeforeFocus[at])
        .sort((a, b) => counts[a] - counts[b]),
      positions: wantsPositions
        ? (structuredClone(yield simulation.positions()) as Capture['positions'])
        : undefined,
      state: this.reader.copy(yield simulation.state()),
      fields: this.focus?.fields ? readableFields(simulation) : undefined,
      phases: this.phases,
      stateAtOrder: this.stateAtOrder,
      earlierCallSites: earlier.reverse().slice(0, EARLIER_CALL_SITES_MAX),
    };
  }

  private turnToNextObservation(): void {
    const { environment, earlierCallSites } = this.instance;
    this.focus = this.options.focus.find(({ serial }) => serial === this.serial);
    if (this.focus) this.countsBeforeFocus = branchCounters().slice();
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
