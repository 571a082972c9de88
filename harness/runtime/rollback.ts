import { type Stretch, stretchOf } from './tick.js';

/** The match that is rolled back. */
interface Rolled {
  readonly tick: number;
  readonly observer: { hasDeparted: boolean };
  call(method: string, args: unknown[]): Promise<unknown>;
  restore(snapshot: unknown, tick: number): Promise<void>;
  playOps(stretch: Stretch): Promise<void>;
}

/**
 * Plays a stretch as a rollback game does at its worst: on every tick it takes a snapshot, restores
 * the one from `depth` ticks before, and plays those ticks again. Done from outside the peer, that
 * would take three messages a tick.
 */
export async function playWithRollback(match: Rolled, stretch: Stretch, depth: number) {
  const saved: unknown[] = [];
  let window = stretchOf(stretch, match.tick, match.tick, match.tick);
  while (match.tick < stretch.toTick && !match.observer.hasDeparted) {
    const toTick = match.tick + 1;
    if (saved.push(structuredClone(await match.call('snapshot', []))) > depth + 1) saved.shift();
    const fromTick = toTick - saved.length;
    window = stretchOf({ ...stretch, inputs: window.inputs }, fromTick, toTick, window.fromTick);
    await match.restore(structuredClone(saved[0]), fromTick);
    await match.playOps(window);
  }
}
