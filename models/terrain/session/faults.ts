import * as fc from 'fast-check';
import type { CommandOf } from '../../../harness/contract/index.js';
import type { BodyOf, RecordBody } from '../log/record.js';
import type { Replica } from '../replica/replica.js';
import { TILE_CELLS } from '../world/grid.js';

/** Counts round whatever there is to damage. */
const target = fc.record({ index: fc.nat(12 * TILE_CELLS) });

export const faults = {
  flipCode: target,
  /** Flips a code, and flips it again once it has been repaired. */
  rotCode: target,
  skewDigest: target,
  skewNextId: target,
  loseFeature: target,
  loseStroke: target,
  loseMask: target,
  garbleStep: target,
  garblePatch: target,
  garbleFeatureOps: target,
  loseRecord: target,
};

export type TerrainFault = CommandOf<typeof faults>;

/** Does the damage and returns the first `seq` that can show it, or finds nothing to damage. */
type Strike = (replica: Replica, index: number) => number | undefined;

function pick<T>(items: Iterable<T>, index: number): T | undefined {
  const all = [...items];
  return all[index % all.length];
}

const flipCode: Strike = ({ world: { ground }, appliedSeq }, index) => {
  const cell = index % ground.data.codes.length;
  ground.setCode(cell, ground.data.codes[cell] ^ 0x40);
  return appliedSeq + 1;
};

function loseEntry<Key>(entries: Map<Key, unknown>, index: number): boolean {
  const key = pick(entries.keys(), index);
  return key !== undefined && entries.delete(key);
}

/** Changes a record that is waiting in the queue. */
function garble<Kind extends RecordBody['kind']>(
  kind: Kind,
  change: (body: BodyOf<Kind>) => void,
): Strike {
  return ({ data }, index) => {
    const candidates = data.queue.filter(({ body }) => body.kind === kind);
    const record = pick(candidates, index);
    if (record) change(record.body as BodyOf<Kind>);
    return record?.seq;
  };
}

export const STRIKES: Record<TerrainFault['type'] | 'relapse', Strike> = {
  flipCode,
  rotCode: flipCode,
  relapse: (replica, index) => (replica.repairsInARow > 0 ? flipCode(replica, index) : undefined),
  skewDigest({ data, appliedSeq }, index) {
    data.replayer.digest ^= 1n << BigInt(index % 64);
    return appliedSeq + 1;
  },
  skewNextId({ world, appliedSeq }, index) {
    world.stack.data.nextId += 1 + (index % 3);
    return appliedSeq + 1;
  },
  loseFeature({ world: { stack }, appliedSeq }, index) {
    const lost = pick(stack.data.features, index);
    if (!lost) return undefined;
    stack.data.features = stack.data.features.filter((feature) => feature !== lost);
    return appliedSeq + 1;
  },
  loseStroke: ({ world, appliedSeq }, index) =>
    loseEntry(world.data.strokes, index) ? appliedSeq + 1 : undefined,
  loseMask: ({ world, appliedSeq }, index) =>
    loseEntry(world.data.masks, index) ? appliedSeq + 1 : undefined,
  garbleStep: garble('step', (step) => {
    step.strength >>= 1;
  }),
  garblePatch: garble('patch', ({ codes }) => codes.fill(~codes[0])),
  garbleFeatureOps: garble('featureOps', ({ ops }) => ops.push({ kind: 'remove', id: 0 })),
  loseRecord({ data }) {
    return data.queue.pop() && --data.nextSeq;
  },
};
