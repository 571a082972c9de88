import type { FloatUnit } from '../../harness/contract/index.js';

export interface WorldOptions {
  /** Seeds the world's random stream. */
  readonly seed: number;
  /** Rounds what is stored in float fields. Default: plain IEEE 754. */
  readonly fp?: FloatUnit;
  /**
   * Whether a write that would be lost throws: a value of the wrong type, or a change to the copy
   * that a vector, struct or list reads as. Code that TypeScript has checked is faster without.
   * Default: true.
   */
  readonly checksWrites?: boolean;
}

/** World state that is not made of entities, such as terrain. Every hash profile covers it. */
export interface WorldPart {
  hash(): bigint;
  state(): unknown;
  /** Typed arrays that are equal exactly when `state()` is. */
  stateBytes(): readonly ArrayBufferView[];
  save(): Uint8Array;
}

export interface PartType<Part extends WorldPart = WorldPart> {
  /** Its key in `state()`. */
  readonly name: string;
  create(options: WorldOptions): Part;
  /** A new part from what `save` gave. Throwing refuses the snapshot. */
  load(bytes: Uint8Array, options: WorldOptions): Part;
}
