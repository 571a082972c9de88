import { encode, flag, list, struct, u32, type ValueOf, variant } from '../bytes/codec.js';
import { hashBytes } from '../bytes/hash-bytes.js';

const feature = struct({ id: u32, xMm: u32, yMm: u32, radiusMm: u32, isProtected: flag });
export type Feature = ValueOf<typeof feature>;
export const featureList = list(feature);

export const featureOp = variant({
  add: struct({ feature }),
  change: struct({ feature }),
  move: struct({ id: u32, toIndex: u32 }),
  remove: struct({ id: u32 }),
});
export type FeatureOp = ValueOf<typeof featureOp>;

type FeatureRefusal =
  'burnt-id' | 'out-of-ids' | 'unknown-id' | 'index-out-of-range' | 'stack-full';

export type FeatureOpsResult =
  | { accepted: true; footprints: Feature[] }
  | { accepted: false; reason: FeatureRefusal; opIndex: number };

export interface FeatureStackData {
  /** Replaced and never changed in place, so a checkpoint can keep it without a copy. */
  features: readonly Feature[];
  /** Every lower id is live or burnt, and is never given out again. */
  nextId: number;
}

export const FEATURES_MAX = 256;
/** The id after it still has to fit a checkpoint. */
const FEATURE_ID_MAX = 0xffff_fffe;

/** The ordered features of a world. */
export class FeatureStack {
  private hashed: { features: readonly Feature[]; hash: bigint } | undefined;

  constructor(readonly data: FeatureStackData) {}

  /** Applies all the operations, or none. */
  apply(ops: readonly FeatureOp[]): FeatureOpsResult {
    const draft = { features: [...this.data.features], nextId: this.data.nextId };
    const footprints: Feature[] = [];
    for (const [opIndex, op] of ops.entries()) {
      const outcome = applyOp(draft, op);
      if (typeof outcome === 'string') return { accepted: false, reason: outcome, opIndex };
      footprints.push(...outcome);
    }
    Object.assign(this.data, draft);
    return { accepted: true, footprints };
  }

  /** Among the live features; 0 if there are none. */
  highestId(): number {
    return Math.max(0, ...this.data.features.map(({ id }) => id));
  }

  hash(): bigint {
    const { features } = this.data;
    if (this.hashed?.features !== features) {
      this.hashed = { features, hash: hashBytes(encode(featureList, [...features])) };
    }
    return this.hashed.hash;
  }
}

/** The footprints that the operation touched, or why it cannot be done. */
function applyOp(
  draft: { features: Feature[]; nextId: number },
  op: FeatureOp,
): Feature[] | FeatureRefusal {
  const { features } = draft;
  if (op.kind === 'add') {
    if (op.feature.id < draft.nextId) return 'burnt-id';
    if (op.feature.id > FEATURE_ID_MAX) return 'out-of-ids';
    if (features.length >= FEATURES_MAX) return 'stack-full';
    features.push(op.feature);
    draft.nextId = op.feature.id + 1;
    return [op.feature];
  }
  const id = op.kind === 'change' ? op.feature.id : op.id;
  const index = features.findIndex((live) => live.id === id);
  if (index < 0) return 'unknown-id';
  if (op.kind === 'change') return [op.feature, ...features.splice(index, 1, op.feature)];
  if (op.kind === 'remove') return features.splice(index, 1);
  if (op.toIndex >= features.length) return 'index-out-of-range';
  features.splice(op.toIndex, 0, ...features.splice(index, 1));
  return [features[op.toIndex]];
}
