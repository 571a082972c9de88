import { matchesQuery, type Vector } from '../../ecs/index.js';
import type { Agent } from '../agents/kind.js';
import { agentsNear, chestOf, isActive } from '../agents/queries.js';
import type { Battle } from '../core/battle.js';
import { SpatialGrid } from '../core/spatial-grid.js';
import { isBlocked } from '../core/surroundings.js';
import { startGlide } from './glide.js';
import { loot } from './kinds.js';
import { isInPlay, LOOT_ASSETS, type Piece } from './piece.js';

/** Every gatherer this near has a claim on what another one picks up. */
const CLAIM_METRES = 6;

function isFree(piece: Piece): boolean {
  const state = piece.FLootParamsRT;
  return isInPlay(piece) && state.State === 'resting' && state.CollectDelayTimeLeft <= 0;
}

function buildLootGrid({ world }: Battle): SpatialGrid<Piece> {
  const free = world.all(loot).filter(isFree);
  for (const {
    FLootGridData,
    FLootParamsRT: { PoolDataAsset },
  } of free) {
    FLootGridData.Traits = PoolDataAsset === '' ? 0 : LOOT_ASSETS[PoolDataAsset].traits;
  }
  return new SpatialGrid(free, (piece) => piece.FLocating.Location);
}

/** Nobody takes what they dropped themselves. */
function wants(battle: Battle, agent: Agent, piece: Piece): boolean {
  const query = agent.FGather.LootQuery;
  return (
    piece.FLootParamsRT.Spawner !== agent.id &&
    matchesQuery(query, piece.FLootGridData.Traits, 0) &&
    !battle.rule(isBlocked)(
      battle,
      chestOf(battle, agent),
      piece.FLocating.Location,
      query.Obstacle,
    )
  );
}

/** Loot with priority comes first, and then the nearest. */
export function lootNear(battle: Battle, agent: Agent, radius: number): number[] {
  const { Location } = agent.FLocating;
  const { Priority } = agent.FGather.LootQuery;
  return battle
    .cached(buildLootGrid)
    .around(Location, radius)
    .filter((piece) => isFree(piece) && wants(battle, agent, piece))
    .map(({ id, FLocating, FLootGridData }) => ({
      id,
      rank: FLootGridData.Traits & Priority ? 0 : 1,
      distance: battle.maths.groundDistance(FLocating.Location, Location),
    }))
    .filter(({ distance }) => distance <= radius)
    .sort((a, b) => a.rank - b.rank || a.distance - b.distance || a.id - b.id)
    .map(({ id }) => id);
}

export function freeLootAt({ world }: Battle, id: number): Vector | undefined {
  const piece = world.find(loot, id);
  return piece && isFree(piece) ? piece.FLocating.Location : undefined;
}

/** A rule. By code unit, which no locale changes. */
export function nameComesFirst(name: string, other: string): boolean {
  return name < other;
}

/** The lower score goes first, and then the player who is first by name. */
function hasBetterClaim(
  battle: Battle,
  { FStatistics: rival }: Agent,
  { FStatistics: best }: Agent,
): boolean {
  if (rival.TotalScore !== best.TotalScore) return rival.TotalScore < best.TotalScore;
  return battle.rule(nameComesFirst)(rival.PlayerName, best.PlayerName);
}

export function settleClaim(battle: Battle, finder: Agent, id: number): void {
  const piece = battle.world.find(loot, id);
  if (!piece || !isFree(piece)) return;
  // For the traits that it works out.
  battle.cached(buildLootGrid);
  let collector = finder;
  for (const rival of agentsNear(battle, piece.FLocating.Location, CLAIM_METRES)) {
    if (
      rival === finder ||
      !isActive(rival) ||
      !rival.FGather.bEnable ||
      !wants(battle, rival, piece)
    )
      continue;
    battle.reached('loot-contested');
    if (hasBetterClaim(battle, rival, collector)) collector = rival;
  }
  const glide = piece.FLootMoving_Interped_Gather;
  piece.FLootParamsRT.Collector = collector.id;
  piece.FLootParamsRT.State = 'gathering';
  glide.LerpProgress = 0;
  startGlide(battle, piece, glide, collector.FLocating.Location, collector.id);
}
