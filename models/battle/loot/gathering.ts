// Loot that lands is earmarked for one of the agents near it. Until its collect delay has run out,
// nobody else may take it.
import { matchesQuery, type Vector } from '../../ecs/index.js';
import type { Agent } from '../agents/kind.js';
import { agentsNear, chestOf, isActive } from '../agents/queries.js';
import type { Battle } from '../core/battle.js';
import { SpatialGrid } from '../core/spatial-grid.js';
import { isBlocked } from '../core/surroundings.js';
import { startGlide } from './glide.js';
import { loot } from './kinds.js';
import { isInPlay, type Piece, traitsOfLoot } from './piece.js';

const EARMARK_METRES = 12;

function isResting(piece: Piece): boolean {
  return isInPlay(piece) && piece.FLootParamsRT.State === 'resting';
}

function isOpenTo(agent: Agent, { FLootParamsRT: state }: Piece): boolean {
  return state.Collector === 0 || state.Collector === agent.id || state.CollectDelayTimeLeft <= 0;
}

/** Nobody takes what they dropped themselves. */
function wants(battle: Battle, agent: Agent, piece: Piece, traits: number): boolean {
  const query = agent.FGather.LootQuery;
  return (
    piece.FLootParamsRT.Spawner !== agent.id &&
    matchesQuery(query, traits, 0) &&
    !battle.rule(isBlocked)(
      battle,
      chestOf(battle, agent),
      piece.FLocating.Location,
      query.Obstacle,
    )
  );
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

export function earmark(battle: Battle, piece: Piece): void {
  const traits = traitsOfLoot(piece);
  let best: Agent | undefined;
  for (const agent of agentsNear(battle, piece.FLocating.Location, EARMARK_METRES)) {
    if (!isActive(agent) || !agent.FGather.bEnable || !wants(battle, agent, piece, traits))
      continue;
    if (best) battle.reached('loot-contested');
    if (!best || hasBetterClaim(battle, agent, best)) best = agent;
  }
  piece.FLootParamsRT.Collector = best?.id ?? 0;
}

/** Works out what this tick's searches see of each piece: nothing, unless it is at rest. */
export function indexLoot({ world }: Battle): void {
  for (const piece of world.all(loot)) {
    piece.FLootGridData.Traits = isResting(piece) ? traitsOfLoot(piece) : 0;
  }
}

function buildLootGrid({ world }: Battle): SpatialGrid<Piece> {
  const indexed = world.all(loot).filter((piece) => piece.FLootGridData.Traits !== 0);
  return new SpatialGrid(indexed, (piece) => piece.FLocating.Location);
}

/** Loot with priority comes first, and then the nearest. */
export function lootNear(battle: Battle, agent: Agent, radius: number): number[] {
  const { Location } = agent.FLocating;
  const { Priority } = agent.FGather.LootQuery;
  return battle
    .cached(buildLootGrid)
    .around(Location, radius)
    .filter(
      (piece) => isOpenTo(agent, piece) && wants(battle, agent, piece, piece.FLootGridData.Traits),
    )
    .map(({ id, FLocating, FLootGridData }) => ({
      id,
      rank: FLootGridData.Traits & Priority ? 0 : 1,
      distance: battle.maths.groundDistance(FLocating.Location, Location),
    }))
    .filter(({ distance }) => distance <= radius)
    .sort((a, b) => a.rank - b.rank || a.distance - b.distance || a.id - b.id)
    .map(({ id }) => id);
}

export function restingLootAt({ world }: Battle, id: number): Vector | undefined {
  const piece = world.find(loot, id);
  return piece && isResting(piece) ? piece.FLocating.Location : undefined;
}

export function pickUp(battle: Battle, agent: Agent, id: number): void {
  const piece = battle.world.find(loot, id);
  if (!piece || !isResting(piece) || !isOpenTo(agent, piece)) return;
  piece.FLootParamsRT.Collector = agent.id;
  piece.FLootParamsRT.State = 'gathering';
  startGlide(battle, piece, piece.FLootMoving_Interped_Gather, agent.FLocating.Location, agent.id);
}
