// The steps of the lockstep protocol, as rules.
import { hashWorld, restoreSnapshot, takeSnapshot } from '../../ecs/index.js';
import type { Battle } from './battle.js';

export function hashBattle({ world, profile }: Battle): bigint {
  return hashWorld(world, profile);
}

export function saveBattle({ world, profile }: Battle): Uint8Array {
  return takeSnapshot(world, profile);
}

export function restoreBattle({ world, profile }: Battle, snapshot: Uint8Array): void {
  restoreSnapshot(world, snapshot, profile);
}
