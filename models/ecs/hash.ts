import { type EntityRecord, HEADER } from './entity-record.js';
import { type FloatFold, foldFloats } from './fold.js';
import type { HashPlan } from './hash-plan.js';
import type { RegisteredKind } from './registry.js';
import type { World } from './world.js';
import { hashBytes } from './xxhash.js';

/**
 * What a hash covers. `full` is all simulation state. `specified` is the `hashed` and `derived`
 * fields, and leaves out the `gated` kinds unless `bEnableFxHash` is on.
 */
export type HashProfile =
  { readonly name: 'full' } | { readonly name: 'specified'; readonly bEnableFxHash: boolean };

export const FULL_PROFILE: HashProfile = { name: 'full' };

export function coversKind(profile: HashProfile, { kind }: RegisteredKind): boolean {
  return profile.name === 'full' || profile.bEnableFxHash || !kind.gated;
}

/** One entity's hash: its id, kind and variants, its rows in order, then its tags. */
export function hashEntity(entity: EntityRecord, plan: HashPlan, fold = foldFloats): bigint {
  const record = entity.i32;
  const { i32, words } = plan;
  for (let pair = 0; pair < i32.length; pair += 2) words[i32[pair + 1]] = record[i32[pair]];
  fold(record, plan);
  words[words.length - 1] = record[HEADER.tag] & plan.tagMask;
  return hashBytes(plan.bytes);
}

let hashes = new BigUint64Array(64);

/** The hash of the entities' hashes, kind by kind in order of id, and then of the parts'. */
export function hashWorld(
  world: World,
  profile: HashProfile,
  fold: FloatFold = foldFloats,
): bigint {
  const most = world.size + 1 + world.parts.length;
  if (hashes.length < most) hashes = new BigUint64Array(most * 2);
  let count = 0;
  for (const layout of world.registry.layouts) {
    if (!coversKind(profile, layout)) continue;
    const plan = layout.plans[profile.name];
    for (const entity of world.entitiesOf(layout)) hashes[count++] = hashEntity(entity, plan, fold);
  }
  for (const part of world.parts) hashes[count++] = part.hash();
  return hashBytes(new Uint8Array(hashes.buffer, 0, count * 8));
}
