import type { Environment } from '../differences/install-environment.js';
import type { RawCallSite } from '../load/source-maps.js';
import { copyState } from '../state/copy-state.js';
import { digestState } from '../state/digest-state.js';
import type { Capture, Focus, Phase } from './protocol.js';

const EARLIER_CALL_SITES_MAX = 32;

/**
 * Keeps what happens between two observations, when the later one is in focus. It lasts as long as
 * a module instance, since a value made at import or in an earlier match can be the cause.
 */
export class PhaseRecorder {
  /** What is asked of the next observation. */
  focus: Focus | undefined;
  private phases: Phase[] = [];
  private stateAtOrder: unknown;
  private readonly earlierCallSites = new Map<string, RawCallSite>();

  constructor(private readonly environment: Environment) {}

  /** Starts on the next observation. */
  turnTo(focus: Focus | undefined): void {
    this.focus = focus;
    for (const site of [...this.phases.flatMap((phase) => phase.callSites), ...this.takeSites()]) {
      const key = JSON.stringify([site.builtIn, site.frames[0]]);
      this.earlierCallSites.delete(key);
      this.earlierCallSites.set(key, site);
    }
    this.phases = [];
    this.stateAtOrder = undefined;
  }

  /** `value` is the state or the hash, as the focus asks. */
  record(order: number, system: string, value: unknown, options: { exact: boolean }): void {
    const { digest } = digestState(value, options);
    this.phases.push({ order, system, digest, callSites: this.takeSites() });
    if (order <= (this.focus?.stateAtOrder ?? -1)) this.stateAtOrder = copyState(value);
  }

  capture(state: unknown, positions: Capture['positions']): Capture {
    const earlier = [...this.earlierCallSites.values(), ...this.takeSites()];
    return {
      state: copyState(state),
      positions,
      phases: this.phases,
      stateAtOrder: this.stateAtOrder,
      earlierCallSites: earlier.reverse().slice(0, EARLIER_CALL_SITES_MAX),
    };
  }

  private takeSites(): RawCallSite[] {
    return this.environment.takeCallSites();
  }
}
