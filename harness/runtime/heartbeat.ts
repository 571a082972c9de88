import type { Place } from './protocol.js';

// Taken before the clocks are replaced.
export const realNowMs = performance.now.bind(performance);

/** Knows which call the peer is in, and tells the watchdog that calls still return. */
export class Heartbeat {
  readonly place: Place = { tick: 0, system: 'import' };
  private intervalMs = Infinity;
  private sentMs = 0;
  private enteredMs = 0;
  private slowestCallMs = 0;

  /** @param send May return a promise that resolves once the beat has left. */
  constructor(private readonly send: (place: Place) => Promise<void> | undefined) {}

  restart(intervalMs: number): void {
    this.intervalMs = intervalMs;
    this.sentMs = this.enteredMs = realNowMs();
  }

  /** Returns a promise when a beat is on its way, which must leave before the call can hang. */
  enter(tick: number, system: string): Promise<void> | undefined {
    const nowMs = realNowMs();
    this.slowestCallMs = Math.max(this.slowestCallMs, nowMs - this.enteredMs);
    this.enteredMs = nowMs;
    this.place.tick = tick;
    this.place.system = system;
    if (nowMs - this.sentMs < this.intervalMs) return undefined;
    this.sentMs = nowMs;
    return this.send(this.place);
  }

  /** Gets the watchdog's patience until the next call. */
  askForTime(): void {
    this.sentMs = -Infinity;
    void this.send({ ...this.place, needsTime: true });
  }

  takeSlowestCallMs(): number {
    const { slowestCallMs } = this;
    this.slowestCallMs = 0;
    return slowestCallMs;
  }
}
