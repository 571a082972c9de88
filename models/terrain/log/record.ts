import {
  blob,
  choice,
  i16,
  list,
  struct,
  text,
  u16,
  u32,
  u64,
  type ValueOf,
  variant,
} from '../bytes/codec.js';
import { BRUSHES } from '../sculpt/brush.js';
import { featureOp } from '../world/feature-stack.js';

export const checkpoint = struct({ syncHash: u64, sculptDigest: u64, nextFeatureId: u32 });
export type Checkpoint = ValueOf<typeof checkpoint>;

export const recordBody = variant({
  step: struct({
    author: u16,
    stroke: u16,
    /** From 0, which opens the stroke. */
    step: u16,
    brush: choice(BRUSHES),
    xMm: u32,
    yMm: u32,
    radiusMm: u32,
    strength: u16,
    level: i16,
    maskHash: u64,
  }),
  strokeEnd: struct({ author: u16, stroke: u16 }),
  patch: struct({ author: u16, x: u32, y: u32, width: u16, codes: list(i16) }),
  featureOps: struct({ ops: list(featureOp) }),
  mask: struct({ mask: blob }),
  maskByHash: struct({ maskHash: u64 }),
  checkpoint,
  reset: struct({}),
  /** One of those given to `defineTerrain`, with its settings as JSON. */
  operation: struct({ name: text, xMm: u32, yMm: u32, radiusMm: u32, settings: text }),
});
export type RecordBody = ValueOf<typeof recordBody>;
export type BodyOf<Kind extends RecordBody['kind']> = Extract<RecordBody, { kind: Kind }>;

/** Logs start at 1, so a `seq` of 0 means "no record". */
export const logRecord = struct({ seq: u32, body: recordBody });
export type LogRecord = ValueOf<typeof logRecord>;
