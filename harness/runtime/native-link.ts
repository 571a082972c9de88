// The runtime's side of a native program: what the driver is told, and the shortcuts that it offers.
import type { PlannedCall, RuntimeLink, Shortcuts } from '../contract/driver-link.js';
import { SHORTCUTS } from '../contract/driver-link.js';
import { realTime } from '../plumbing/per-process.js';
import type { ModuleInstance } from './observer.js';
import type { MatchOptions } from './protocol.js';
import { type Arrival, opsOf, type Stretch } from './tick.js';
import { WORK } from './work.js';

/** Well within the shortest timeout that a hang is shrunk with. */
const BEAT_MS = 50;

/** The match that is played. */
interface Played {
  readonly simulation: object;
  readonly methods: ReadonlySet<string>;
  readonly tick: number;
}

export class NativeLink {
  /** Whether a driver has asked for the link. */
  isUsed = false;
  /** Characters that the program has printed: in all, and in its longest line, which is its state. */
  private readonly printed = { all: 0, longest: 0 };
  readonly unreached = new Set<string>();
  readonly warnings = new Set<string>();

  constructor(
    private readonly match: Played,
    private readonly instance: ModuleInstance,
    private readonly options: MatchOptions,
  ) {}

  open(): RuntimeLink {
    const { environment } = this.instance;
    this.isUsed = true;
    return {
      differences: this.options.differences,
      settings: environment.settings,
      tracesCallSites: environment.tracesCallSites,
      tick: () => this.match.tick,
      noteUse: environment.noteUse,
      noteLimit: (reason, unreached) => {
        this.warnings.add(reason);
        for (const difference of unreached) this.unreached.add(difference);
      },
      noteLine: (length) => {
        this.printed.all += length;
        this.printed.longest = Math.max(this.printed.longest, length);
      },
      waitFor: (work) => this.waitFor(work),
    };
  }

  /** What digests the state in the program, unless the harness must see the state to do so. */
  get digest(): Shortcuts['digest'] {
    if (!this.isUsed) return undefined;
    const ignores =
      Object.keys({ ...this.instance.subject.ignore, ...this.options.passedOver }).length > 0;
    const canStandIn = this.isDrivers('state') && !this.match.methods.has('stateBytes');
    return canStandIn && !ignores ? this.shortcuts?.digest : undefined;
  }

  /** Sends a stretch ahead, unless an answer or the user's own code could change what is called. */
  sendAhead(stretch: Stretch): boolean {
    const { subject, environment } = this.instance;
    const expect = this.digest && this.shortcuts?.expect;
    const isWatched = this.options.focus.length > 0 || environment.tracesCallSites;
    if (!expect || isWatched || subject.isOver || subject.legalCommands) return false;
    const calls = this.callsOf(stretch);
    const isDrivers = ({ method }: PlannedCall) => method === 'digest' || this.isDrivers(method);
    if (calls.length === 0 || !calls.every(isDrivers)) return false;
    expect(calls);
    return true;
  }

  /** A program's branches are not counted, so the size of its state stands for its tick. */
  get work(): number {
    const { all, longest } = this.printed;
    return WORK.printed * all + WORK.nativeTick * longest * this.match.tick;
  }

  private get shortcuts(): Shortcuts | undefined {
    return Reflect.get(this.match.simulation, SHORTCUTS);
  }

  private isDrivers(method: string): boolean {
    return this.shortcuts?.methods[method] === Reflect.get(this.match.simulation, method);
  }

  /** The calls that the stretch's ops are going to make. The driver checks that they do. */
  private callsOf(stretch: Stretch): PlannedCall[] {
    const { methods } = this.match;
    const { observesFromTick = 0, exact } = this.options;
    return [...opsOf(stretch, methods)].flatMap(({ method, tick, argument }): PlannedCall[] => {
      const arrival = argument as Arrival;
      if (method === 'receive')
        return [{ tick, method, argument: arrival.bytes, second: arrival.from }];
      if (method === 'connection')
        return [{ tick, method, argument: arrival.from, second: arrival.isUp }];
      if (method !== 'observe') return methods.has(method) ? [{ tick, method, argument }] : [];
      if (tick < observesFromTick) return [];
      const asked = ['position', 'hash'].filter((name) => methods.has(name));
      return [
        { tick, method: 'digest', argument: exact },
        ...asked.map((method) => ({ tick, method })),
      ];
    });
  }

  private async waitFor<Result>(work: Promise<Result>): Promise<Result> {
    const { environment, heartbeat } = this.instance;
    const met = environment.takeEffects();
    const beat = () => {
      heartbeat.enter(heartbeat.place.tick, heartbeat.place.system);
      cancel = realTime.startTimer(beat, BEAT_MS);
    };
    let cancel = realTime.startTimer(beat, BEAT_MS);
    return work.finally(() => {
      cancel();
      // What the driver's own work met, such as a listing of its cache, the subject did not.
      environment.takeEffects();
      for (const difference of met) environment.noteUse(difference, '');
    });
  }
}
