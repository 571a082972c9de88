import type { View } from '../../ecs/index.js';
import { flowDirection } from '../agents/flow-fields.js';
import { agents } from '../agents/kind.js';
import { isActive } from '../agents/queries.js';
import { awardScore } from '../agents/statistics.js';
import type { Battle } from '../core/battle.js';
import { ALL_OBSTACLES, groundHeight, isBlocked } from '../core/surroundings.js';
import { trail } from '../fx/effects.js';
import { agePool, release } from '../hosts/pool.js';
import { STEP_SECONDS } from '../maths/maths.js';
import { flat, UP, ZERO } from '../maths/vectors.js';
import type { FLootMoving_Ballistic } from './fragments.js';
import { earmark } from './gathering.js';
import { glideOn } from './glide.js';
import { loot } from './kinds.js';
import { isInPlay, lootPool, type Piece } from './piece.js';

const GRAVITY = 20;
const BOUNCE = 0.3;
/** Landing more slowly than this, it stays down. */
const SETTLING_SPEED = 3;
/** It stops bouncing at this age, however fast it still is. */
const BOUNCING_SECONDS = 0.5;
const DRIFT_SPEED = 1;

function bounce(
  battle: Battle,
  { FLocating }: Piece,
  toss: View<typeof FLootMoving_Ballistic>,
): boolean {
  if (toss.bHasSettled) return true;
  const { maths } = battle;
  const from = FLocating.Location;
  let velocity = maths.addScaled(toss.Velocity, UP, -GRAVITY * STEP_SECONDS);
  if (
    battle.rule(isBlocked)(
      battle,
      from,
      maths.addScaled(from, velocity, STEP_SECONDS),
      ALL_OBSTACLES,
    )
  ) {
    velocity = flat(ZERO, velocity.z);
  }
  const to = maths.addScaled(from, velocity, STEP_SECONDS);
  const ground = battle.rule(groundHeight)(battle, to.x, to.y);
  FLocating.Location = flat(to, Math.max(to.z, ground));
  if (to.z <= ground) {
    const isOld = maths.f64.sub(battle.time, toss.BirthTime) > BOUNCING_SECONDS;
    toss.bHasSettled = isOld || Math.abs(velocity.z) < SETTLING_SPEED;
    velocity = toss.bHasSettled ? ZERO : maths.scale(flat(velocity, Math.abs(velocity.z)), BOUNCE);
  }
  toss.Velocity = velocity;
  return toss.bHasSettled;
}

function hasLanded(battle: Battle, piece: Piece): boolean {
  const { FLootMoving_Ballistic: toss, FLootMoving_Interped_Spawn: glide } = piece;
  if (toss) return bounce(battle, piece, toss);
  return !glide || glideOn(battle, piece, glide);
}

function retire(battle: Battle, piece: Piece): void {
  piece.FLootParamsRT.State = 'pooled';
  release(battle, lootPool, piece);
}

function rest(battle: Battle, piece: Piece): void {
  const { maths } = battle;
  const { FLocating, FLootParams: params, FLootParamsRT: state } = piece;
  const flow = flowDirection(battle, state.FlowFieldSoftPtr, FLocating.Location);
  const to = maths.addScaled(FLocating.Location, flow, DRIFT_SPEED * STEP_SECONDS);
  FLocating.Location = flat(to, battle.rule(groundHeight)(battle, to.x, to.y));
  state.CollectDelayTimeLeft = maths.countDown(state.CollectDelayTimeLeft);
  params.LifeSpan = maths.countDown(params.LifeSpan);
  if (params.LifeSpan === 0) retire(battle, piece);
}

/** It falls back to the ground if its collector dies first. */
function reachCollector(battle: Battle, piece: Piece): void {
  const state = piece.FLootParamsRT;
  const collector = battle.world.follow(agents, state, 'Collector');
  if (!collector || !isActive(collector)) {
    state.Collector = 0;
    state.State = 'resting';
  } else if (glideOn(battle, piece, piece.FLootMoving_Interped_Gather)) {
    awardScore(battle, collector.id, piece.FLootParams.ScoreValue);
    battle.reached('loot-collected');
    retire(battle, piece);
  }
}

export function runLoot(battle: Battle): void {
  const { maths } = battle;
  for (const piece of battle.world.all(loot)) {
    if (!isInPlay(piece)) continue;
    const { FLocating, FLootParamsRT: state, FLootVisualizing: motion } = piece;
    if (!state.bBornFired && state.PoolDataAsset === 'chest') trail(battle, 'sparks', piece.id);
    state.bBornFired = true;
    const from = FLocating.Location;
    if (state.State === 'resting') rest(battle, piece);
    else if (state.State === 'gathering') reachCollector(battle, piece);
    else if (hasLanded(battle, piece)) {
      state.State = 'resting';
      earmark(battle, piece);
    }
    motion.CachedVelocity = maths.scale(maths.sub(FLocating.Location, from), 1 / STEP_SECONDS);
    // It tumbles the way that it travels.
    motion.AngularVelocity = maths.cross(UP, motion.CachedVelocity);
  }
}

export function ageLootPool(battle: Battle): void {
  agePool(battle, lootPool);
}
