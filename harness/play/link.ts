import type { TimedMessage } from '../runtime/tick.js';

/** Carries one peer's messages to the other, late but in order. */
export class Link {
  /** The last tick on which a message was sent or delivered. */
  busyUntilTick = 0;
  private readonly inTransit: TimedMessage[] = [];

  constructor(private readonly delays: readonly number[]) {}

  post(messages: TimedMessage[]): void {
    for (const { tick, bytes } of messages) {
      this.busyUntilTick = Math.max(this.busyUntilTick, this.arrivalOf(tick));
      this.inTransit.push({ tick: this.busyUntilTick, bytes });
    }
  }

  takeUntil(tick: number): TimedMessage[] {
    const due = this.inTransit.filter((message) => message.tick <= tick).length;
    return this.inTransit.splice(0, due);
  }

  /** How far the receiver can play from `tick` before it might need what is not yet sent. */
  horizonFrom(tick: number): number {
    let horizon = Infinity;
    for (let sentTick = tick + 1; sentTick <= horizon; sentTick++) {
      horizon = Math.min(horizon, this.arrivalOf(sentTick) - 1);
    }
    return horizon;
  }

  private arrivalOf(sentTick: number): number {
    return sentTick + 1 + (this.delays[(sentTick - 1) % this.delays.length] ?? 0);
  }
}
