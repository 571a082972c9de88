import { claimLoot, findLoot, locateLoot } from '../agents/loot-rules.js';
import type { Feature } from '../core/feature.js';
import { replace } from '../core/rule.js';
import { addHostType } from '../hosts/host.js';
import { findPose, flyingPose } from '../hosts/pose.js';
import { coinOnDeath, drop, lootHostType } from './drop.js';
import { indexLoot, lootNear, pickUp, restingLootAt } from './gathering.js';
import { loot, lootHosts } from './kinds.js';
import { isInPlay } from './piece.js';
import { ageLootPool, runLoot } from './run-loot.js';

const carryHosts = replace(findPose, (previous) => (battle, id) => {
  const piece = battle.world.find(loot, id);
  if (!piece) return previous(battle, id);
  return isInPlay(piece) ? flyingPose(piece, piece.FLootVisualizing) : undefined;
});

export const lootFeature: Feature = {
  kinds: [lootHosts, loot],
  replaces: [
    addHostType(lootHostType),
    carryHosts,
    coinOnDeath,
    replace(findLoot, () => lootNear),
    replace(locateLoot, () => restingLootAt),
    replace(claimLoot, () => pickUp),
  ],
  commands: { drop },
  systems: { prepare: { indexLoot }, strike: { runLoot }, resolve: { ageLootPool } },
  probes: [
    'ballistic-loot',
    'interpolated-loot',
    'loot-contested',
    'loot-collected',
    'loot-reused',
  ],
};
