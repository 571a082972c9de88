// A pooled entity keeps its id through all its lives.
import {
  defineFragment,
  type EntityRecord,
  type Fragment,
  handle,
  type Kind,
  list,
} from '../../ecs/index.js';
import { FDeterminism } from '../agents/fragments/identity.js';
import type { Battle } from '../core/battle.js';
import { spawnEntity } from '../core/spawn-entity.js';

const FREE_SLOTS_MAX = 6;
/** How long an unused entity is kept. */
export const POOL_TICKS = 60;
/** A slot is not handed out until all that pointed at it has seen it go. */
const QUARANTINE_TICKS = 2;

const freeList = list(handle, FREE_SLOTS_MAX);

/** The newest slot is reused first, so the order of each list is state too. */
export const FPools = defineFragment('FPools', {
  fields: {
    FxHosts: freeList,
    ActorHosts: freeList,
    SoundHosts: freeList,
    AgentHosts: freeList,
    ProjectileHosts: freeList,
    LootHosts: freeList,
    Projectiles: freeList,
    Loot: freeList,
  },
});

export interface Pool<Slot extends EntityRecord = EntityRecord> {
  readonly kind: Kind<Slot>;
  readonly freeList: keyof typeof FPools.fields;
  /** Counted for each reuse. */
  readonly reuseProbe: string;
  /** A field that lasts from one life to the next. */
  readonly lastingField?: string;
  /** Its countdown is above zero while the slot is free. */
  stateOf(slot: Slot): { PoolCountdown: number };
}

/** A rule: wipes what a slot's last life left behind, local fields included. */
export function resetSlot({ world }: Battle, pool: Pool, slot: EntityRecord): void {
  for (const { fragment, fields } of world.registry.layoutOf(pool.kind).fragments) {
    if (fragment.name === FDeterminism.name) continue;
    for (const { name, type, word } of fields) {
      if (name !== pool.lastingField) type.write(slot, word, type.initial);
    }
  }
}

function strikeOff({ world }: Battle, pool: Pool, id: number): void {
  const pools = world.globals.get(FPools);
  pools[pool.freeList] = pools[pool.freeList].filter((free) => free !== id);
}

/** A free slot that fits, as good as new; or else a new entity with these variants. */
export function acquire<Slot extends EntityRecord>(
  battle: Battle,
  pool: Pool<Slot>,
  variants: readonly Fragment[] = [],
  fits: (slot: Slot) => boolean = () => true,
): Slot {
  for (const id of battle.world.globals.get(FPools)[pool.freeList]) {
    const slot = battle.world.find(pool.kind, id);
    if (!slot || !fits(slot)) continue;
    const ticksLeft = pool.stateOf(slot).PoolCountdown;
    if (ticksLeft <= 0 || ticksLeft > POOL_TICKS - QUARANTINE_TICKS) continue;
    strikeOff(battle, pool, id);
    battle.rule(resetSlot)(battle, pool, slot);
    battle.reached(pool.reuseProbe);
    return slot;
  }
  return spawnEntity(battle, pool.kind, variants);
}

/** Frees a slot for reuse, or destroys it if the pool is full. */
export function release<Slot extends EntityRecord>(
  { world }: Battle,
  pool: Pool<Slot>,
  slot: Slot,
): void {
  const pools = world.globals.get(FPools);
  const others = pools[pool.freeList].filter((id) => id !== slot.id && world.findAny(id));
  pool.stateOf(slot).PoolCountdown = POOL_TICKS;
  if (others.length < FREE_SLOTS_MAX) pools[pool.freeList] = [slot.id, ...others];
  else world.destroy(slot);
}

/** Destroys the slots that nobody has wanted for too long. */
export function agePool<Slot extends EntityRecord>(battle: Battle, pool: Pool<Slot>): void {
  for (const slot of battle.world.all(pool.kind)) {
    const state = pool.stateOf(slot);
    if (state.PoolCountdown <= 0 || --state.PoolCountdown > 0) continue;
    strikeOff(battle, pool, slot.id);
    battle.world.destroy(slot);
  }
}
