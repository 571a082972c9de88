// The search's budget is work, which is the same on every machine, as time is not.

import type { PeerMatch } from '../../runtime/match.js';
import type { Experience } from './improvise.js';
import type { Playthrough } from './playthrough.js';

/** What things cost, in about 10 ns of a usual machine. */
const WORK = {
  match: 3000,
  tick: 25,
  command: 25,
  written: 300,
  feature: 2,
  node: 5,
  branch: 0.5,
  message: 4000,
  callbacks: 4000,
  loading: 150_000,
  collection: 8e6,
  /** For a native program: a character that it prints, and a tick for each one of its state. */
  printed: 15,
  nativeTick: 0.25,
};

const sizeOf = (value: unknown) => (value as { length?: number } | undefined)?.length ?? 0;

/** These loop with no branch of the subject's, and in many games they are most of a tick. */
const BUILT_INS: [
  owner: object,
  name: string,
  cost: (result: unknown, given: unknown) => number,
][] = [
  [Object, 'keys', (result) => 5 * sizeOf(result)],
  [Object, 'values', (result) => 15 * sizeOf(result)],
  [Object, 'entries', (result) => 25 * sizeOf(result)],
  [JSON, 'stringify', (result) => sizeOf(result)],
  [JSON, 'parse', (_, given) => sizeOf(given)],
  [globalThis, 'structuredClone', () => 1000],
];

let ofBuiltIns = 0;

for (const [owner, name, cost] of BUILT_INS) {
  const original = Reflect.get(owner, name);
  Reflect.set(owner, name, (...given: unknown[]) => {
    const result = original(...given);
    ofBuiltIns += cost(result, given[0]);
    return result;
  });
}

export class WorkMeter {
  spent = 0;
  /** The part of that which went on reading states. */
  onReading = 0;
  /** Each call into the simulation is a message to another program. */
  isRemote = false;

  /** @param hasUncountedCode Its ticks are then taken to cost as much as reading the state. */
  constructor(private readonly hasUncountedCode: boolean) {}

  reset(): void {
    this.spent = this.onReading = ofBuiltIns = 0;
  }

  chargeFeatures(count: number): void {
    this.spent += WORK.feature * count;
  }

  chargeReading(nodes: number, counters: Int32Array): void {
    const work = WORK.node * nodes + counters.length / 8 + (this.isRemote ? WORK.message : 0);
    this.spent += work;
    this.onReading += work;
  }

  chargeDelays({ loaded, collected, ticksWithCallbacks }: PeerMatch['delays']): void {
    this.spent +=
      (loaded ? WORK.loading : 0) +
      (collected ? WORK.collection : 0) +
      WORK.callbacks * ticksWithCallbacks;
  }

  /** @param nodes The size of the state when it was last read. */
  chargeMatch(
    play: Playthrough,
    nodes: number,
    counters: Int32Array,
    experience: Experience,
  ): void {
    const { ticks, commands } = play.match;
    const { written, digests } = experience;
    const { all, longest } = play.peer.native.printed;
    let branches = 0;
    for (let index = 0; index < counters.length; index++) branches += counters[index] >>> 0;
    this.spent +=
      WORK.match +
      WORK.tick * ticks +
      WORK.command * commands.length +
      WORK.written * written +
      (WORK.tick + nodes * 2) * digests +
      WORK.branch * branches +
      ofBuiltIns +
      (this.hasUncountedCode ? WORK.node * nodes * ticks : 0) +
      (this.isRemote ? WORK.message * (ticks + commands.length + digests) : 0) +
      WORK.printed * all +
      WORK.nativeTick * longest * ticks;
    ofBuiltIns = experience.written = experience.digests = 0;
  }
}
