import type { Entity } from '../../ecs/index.js';
import type { Pool } from '../hosts/pool.js';
import { FLootMoving_Ballistic, FLootMoving_Interped_Spawn } from './fragments.js';
import { loot } from './kinds.js';

export type Piece = Entity<typeof loot>;

/** `traits` is what an agent's loot query sees. */
export const LOOT_ASSETS = {
  coin: { movement: FLootMoving_Ballistic, ScoreValue: 1, LifeSpan: 3, traits: 1 | 16 },
  gem: { movement: FLootMoving_Interped_Spawn, ScoreValue: 5, LifeSpan: 5, traits: 2 | 32 },
  chest: { movement: FLootMoving_Ballistic, ScoreValue: 20, LifeSpan: 5, traits: 2 | 16 | 64 },
};

export const lootPool: Pool<Piece> = {
  kind: loot,
  freeList: 'Loot',
  reuseProbe: 'loot-reused',
  stateOf: (piece) => piece.FLootParamsRT,
};

export function isInPlay({ FLootParamsRT: state }: Piece): boolean {
  return state.State !== 'pooled' && state.PoolCountdown <= 0;
}

export function traitsOfLoot({ FLootParamsRT: { PoolDataAsset } }: Piece): number {
  return PoolDataAsset === '' ? 0 : LOOT_ASSETS[PoolDataAsset].traits;
}
