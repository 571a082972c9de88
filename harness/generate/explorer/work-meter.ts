// What exploring costs, beside the work that a match counts for itself.

import { branchCounters } from '../../runtime/branches.js';
import type { PeerMatch } from '../../runtime/match.js';
import { WORK } from '../../runtime/work.js';

/** In the units of `WORK`: choosing a move, noting a feature, and reading a value or a counter. */
const OWN = { move: 300, feature: 2, node: 5, counter: 0.25 };

const sizeOf = (value: unknown) => (value as { length?: number } | undefined)?.length ?? 0;

const TYPED_ARRAYS = Object.getPrototypeOf(Uint8Array.prototype);

/** These loop or wait with no branch of the subject's, and in many games they are most of a tick. */
const BUILT_INS: [
  owner: object,
  name: string,
  cost: (result: unknown, given: unknown[]) => number,
][] = [
  [Object, 'keys', (result) => 5 * sizeOf(result)],
  [Object, 'values', (result) => 15 * sizeOf(result)],
  [Object, 'entries', (result) => 25 * sizeOf(result)],
  [JSON, 'stringify', (result) => sizeOf(result)],
  [JSON, 'parse', (_, [text]) => sizeOf(text)],
  [globalThis, 'structuredClone', () => 1000],
  [TYPED_ARRAYS, 'set', (_, [source]) => sizeOf(source) / 50],
  [TYPED_ARRAYS, 'slice', (result) => sizeOf(result) / 20],
  [TYPED_ARRAYS, 'sort', (result) => 5 * sizeOf(result)],
  [Atomics, 'wait', (_, given) => 100_000 * (Number(given[3]) || 0)],
];

let ofBuiltIns = 0;

for (const [owner, name, cost] of BUILT_INS) {
  const original = Reflect.get(owner, name);
  Reflect.set(owner, name, function (this: unknown, ...given: unknown[]) {
    const result = original.apply(this, given);
    ofBuiltIns += cost(result, given);
    return result;
  });
}

export class WorkMeter {
  spent = 0;
  /** The part of that which went on reading states. */
  onReading = 0;
  onLastReading = 0;
  /** Each call into the simulation is a message to another program. */
  isRemote = false;

  /** The size of the state when it was last read. */
  private nodes = 0;

  /** @param hasUncountedCode Its ticks are then taken to cost as much as reading the state. */
  constructor(private readonly hasUncountedCode: boolean) {}

  reset(): void {
    this.spent = this.onReading = ofBuiltIns = 0;
  }

  chargeMove(): void {
    this.spent += OWN.move + (this.isRemote ? 2 * WORK.message : 0);
  }

  chargeFeatures(count: number): void {
    this.spent += OWN.feature * count;
  }

  chargeReading(nodes: number): void {
    const onMessage = this.isRemote ? WORK.message : 0;
    const work = OWN.node * nodes + OWN.counter * branchCounters().length + onMessage;
    this.nodes = nodes;
    this.spent += work;
    this.onReading += work;
    this.onLastReading = work;
  }

  /** What the game has cost so far in a match. */
  workOf({ peer }: { peer: PeerMatch }): number {
    const unseen = this.hasUncountedCode ? OWN.node * this.nodes : 0;
    return peer.work + ofBuiltIns + (unseen + (this.isRemote ? WORK.message : 0)) * peer.tick;
  }

  chargeMatch(work: number): void {
    this.spent += work;
    ofBuiltIns = 0;
  }
}
