// The runtime's side of a native program: what the driver is told, and the shortcuts that it offers.
import type { PlannedCall, RuntimeLink, Shortcuts } from '../contract/driver-link.js';
import { SHORTCUTS } from '../contract/driver-link.js';
import { isInput } from '../contract/subject.js';
import type { ModuleInstance } from './observer.js';
import type { MatchOptions, Stretch } from './protocol.js';

// Taken before the timers are replaced.
const realSetTimeout = setTimeout.bind(globalThis);
const realClearTimeout = clearTimeout.bind(globalThis);
const BEAT_MS = 50;

/** The match that is played. */
interface Played {
  readonly simulation: object;
  readonly methods: ReadonlySet<string>;
  readonly tick: number;
  frameTimesAfter(tick: number): readonly number[];
}

function startTimer(callback: () => void, delayMs: number): () => void {
  const timer = realSetTimeout(callback, delayMs);
  return () => realClearTimeout(timer);
}

export class NativeLink {
  /** Whether a driver has asked for the link. */
  isUsed = false;
  /** Characters that the program has printed: in all, and in its longest line, which is its state. */
  readonly printed = { all: 0, longest: 0 };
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
      startTimer,
    };
  }

  /** What digests the state in the program, unless the harness must see the state to do so. */
  get digest(): Shortcuts['digest'] {
    if (!this.isUsed) return undefined;
    const ignores = Object.keys(this.instance.subject.ignore ?? {}).length > 0;
    const canStandIn = this.isDrivers('state') && !this.match.methods.has('stateBytes');
    return canStandIn && !ignores ? this.shortcuts?.digest : undefined;
  }

  /** Sends a stretch ahead, unless an answer or the user's own code could change what is called. */
  sendAhead(stretch: Stretch): void {
    const { subject, environment } = this.instance;
    const expect = this.digest && this.shortcuts?.expect;
    const isWatched = this.options.focus.length > 0 || environment.tracesCallSites;
    if (!expect || isWatched || subject.isOver || subject.legalCommands) return;
    const calls = this.callsOf(stretch);
    const isDrivers = ({ method }: PlannedCall) => method === 'digest' || this.isDrivers(method);
    if (calls.length > 0 && calls.every(isDrivers)) expect(calls);
  }

  private get shortcuts(): Shortcuts | undefined {
    return Reflect.get(this.match.simulation, SHORTCUTS);
  }

  private isDrivers(method: string): boolean {
    return this.shortcuts?.methods[method] === Reflect.get(this.match.simulation, method);
  }

  /** The calls that `PeerMatch.play` is going to make. The driver checks that it does. */
  private callsOf(stretch: Stretch): PlannedCall[] {
    const { match, options } = this;
    const calls: PlannedCall[] = [];
    const inputs = { ...stretch.inputs };
    const add = (tick: number, method: string, argument?: unknown) => {
      if (method === 'digest' || match.methods.has(method)) calls.push({ tick, method, argument });
    };
    for (let tick = match.tick + 1; tick <= stretch.toTick; tick++) {
      const due = <Item extends { tick: number }>(items: Item[]) =>
        items.filter((item) => Math.max(item.tick, match.tick + 1) === tick);
      if (tick > 1)
        for (const time of match.frameTimesAfter(tick - 1)) add(tick - 1, 'frame', time);
      for (const { bytes } of due(stretch.inbox)) add(tick, 'receive', bytes);
      const commands = due(stretch.commands).filter((command) => {
        if (!isInput(this.instance.subject, command)) return true;
        inputs[command.type] = command.args;
        return false;
      });
      for (const type in inputs) add(tick, 'apply', { type, args: inputs[type] });
      for (const command of commands) add(tick, 'apply', command);
      for (const command of due(stretch.localCommands)) add(tick, 'applyLocal', command);
      for (const fault of due(stretch.faults)) add(tick, 'injectFault', fault);
      add(tick, 'step');
      add(tick, 'send');
      if (tick < (options.observesFromTick ?? 0)) continue;
      add(tick, 'digest', options.exact);
      add(tick, 'position');
      add(tick, 'hash');
    }
    return calls;
  }

  private async waitFor<Result>(work: Promise<Result>): Promise<Result> {
    const { environment, heartbeat } = this.instance;
    const met = environment.takeEffects();
    const beat = () => {
      heartbeat.enter(heartbeat.place.tick, heartbeat.place.system);
      cancel = startTimer(beat, BEAT_MS);
    };
    let cancel = startTimer(beat, BEAT_MS);
    return work.finally(() => {
      cancel();
      // What the driver's own work met, such as a listing of its cache, the subject did not.
      environment.takeEffects();
      for (const difference of met) environment.noteUse(difference, '');
    });
  }
}
