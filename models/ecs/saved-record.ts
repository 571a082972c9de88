import { type EntityRecord, HEADER } from './entity-record.js';
import type { RegisteredKind } from './registry.js';

/** Writes an entity's saved words at `at`, and returns where they end. */
export function saveRecord(
  entity: EntityRecord,
  { savedWords }: RegisteredKind,
  target: Int32Array,
  at: number,
): number {
  const record = entity.i32;
  for (let index = 0; index < savedWords.length; index++) {
    target[at + index] = record[savedWords[index]];
  }
  return at + savedWords.length;
}

/** Reads what `saveRecord` wrote into a new entity, and returns where it ends. */
export function loadRecord(
  entity: EntityRecord,
  { savedWords, kind, restoredFragments }: RegisteredKind,
  source: Int32Array,
  at: number,
): number {
  const record = entity.i32;
  for (let index = 0; index < savedWords.length; index++) {
    record[savedWords[index]] = source[at + index];
  }
  record[HEADER.localFlag] = 0;
  record[HEADER.localFlag + 1] = 0;
  for (const { fragment, variantBit } of restoredFragments) {
    if ((record[HEADER.variants] & variantBit) === variantBit) {
      fragment.restore?.(entity.get(fragment));
    }
  }
  kind.restore?.(entity);
  return at + savedWords.length;
}
