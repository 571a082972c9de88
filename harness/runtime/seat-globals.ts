// Peers that share a process would share `globalThis`. But a subject may keep its game there, or a
// stand-in for `WebSocket` that writes to its own outbox. So each seat sees only what it has set itself.
import { BRANCHES } from './branches.js';

type Globals = Record<string | symbol, unknown>;

const globals = globalThis as Globals;
/** The first bundle replaces this for all that follow. */
const SHARED = 'Proxy';

export class SeatGlobals {
  /** Looking for new ones is too slow for every tick, so it is done after an import and a `create`. */
  mayHaveNew = false;
  private readonly atStart = Object.getOwnPropertyDescriptors(globalThis);
  /** Each that some seat has set, with its value at the start and in each seat. */
  private readonly own = new Map<string | symbol, { first: unknown; bySeat: Map<number, unknown> }>(
    [[Symbol.for(BRANCHES), { first: undefined, bySeat: new Map() }]],
  );

  private survey(): void {
    this.mayHaveNew = false;
    for (const name of Object.getOwnPropertyNames(globalThis)) {
      if (name === SHARED || this.own.has(name)) continue;
      const [before, now] = [this.atStart[name], Object.getOwnPropertyDescriptor(globalThis, name)];
      if (before && Object.is(before.value, now?.value)) continue;
      const { [name]: value } = globals;
      // Node makes many of its globals on first use, and then stores them over their getters.
      const first = before?.get ? before.get.call(globalThis) : before?.value;
      Reflect.set(globalThis, name, value);
      if (before?.get && first === value) this.atStart[name] = { value };
      else this.own.set(name, { first, bySeat: new Map() });
    }
  }

  change(from: number, to: number): void {
    if (this.mayHaveNew) this.survey();
    for (const [name, { first, bySeat }] of this.own) {
      bySeat.set(from, globals[name]);
      Reflect.set(globalThis, name, bySeat.has(to) ? bySeat.get(to) : first);
    }
  }
}
