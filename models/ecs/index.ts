// The public `lockcheck/ecs`.
export { auditMethods } from './audit-methods.js';
export { list, struct } from './composite-types.js';
export type { EntityRecord } from './entity-record.js';
export type { FieldType, ValueOf } from './field-type.js';
export { defineFragment, defineSharedFragment, type Fragment, type View } from './fragment.js';
export {
  type Quaternion,
  quaternion,
  type Transform,
  transform,
  type Vector,
  vector,
  vector2,
} from './geometry-types.js';
export { FULL_PROFILE, type HashProfile, hashWorld } from './hash.js';
export { defineKind, type Entity, type Kind } from './kind.js';
export { listRegistry } from './listing.js';
export { defineFlag, defineTag, type Marker } from './marker.js';
export { matchesQuery, type Query, query } from './query.js';
export { type Attachment, createRegistry, type Registry } from './registry.js';
export { RegistryError } from './registry-error.js';
export { answerRepair, applyRepair, requestRepair } from './repair.js';
export { derived, excused, hashed, initially, presentation } from './roles.js';
export {
  bitField,
  bool,
  double,
  enumeration,
  float,
  handle,
  int,
  randomStream,
  text,
} from './scalar-types.js';
export { restoreSnapshot, takeSnapshot } from './snapshot.js';
export { SnapshotRefusal } from './snapshot-refusal.js';
export { worldState } from './state.js';
export { worldStateBytes } from './state-bytes.js';
export { unhashedPaths } from './unhashed.js';
export { World } from './world.js';
export type { PartType, WorldPart } from './world-part.js';
