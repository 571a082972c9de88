import type { EntityRecord, Fragment, Kind } from '../../ecs/index.js';
import { FDeterminism } from '../agents/fragments/identity.js';
import type { Battle } from './battle.js';

/** Spawns an entity of a kind that has `FDeterminism`, with its id and a stream of its own. */
export function spawnEntity<Instance extends EntityRecord>(
  { world }: Battle,
  kind: Kind<Instance>,
  variants?: readonly Fragment[],
): Instance {
  const entity = world.spawn(kind, variants);
  entity.set(FDeterminism, { UniqueID: entity.id, RandomStream: world.drawSeed() });
  return entity;
}
