// Interpolated movement, which loot uses both to appear and to reach its collector.
import type { Vector, View } from '../../ecs/index.js';
import { agents } from '../agents/kind.js';
import type { Battle } from '../core/battle.js';
import { STEP_SECONDS } from '../maths/maths.js';
import { roll } from '../maths/roll.js';
import type { FLootMoving_Interped_Gather } from './fragments.js';
import type { Piece } from './piece.js';

type Glide = View<typeof FLootMoving_Interped_Gather>;

const SECONDS_PER_METRE = 0.1;
const SECONDS_MIN = 0.7;

/** From -1 up to 1 along the ground, and from 0 up to 1 upward. */
export function scatter({ maths: { f64 } }: Battle, { FDeterminism }: Piece): Vector {
  const signed = () => f64.mulAdd(roll(FDeterminism), 2, -1);
  return { x: signed(), y: signed(), z: roll(FDeterminism) };
}

/** @param targetId An agent that the goal moves along with, or 0. */
export function startGlide(
  battle: Battle,
  piece: Piece,
  glide: Glide,
  goal: Vector,
  targetId: number,
): void {
  glide.FromPoint = piece.FLocating.Location;
  glide.ToPoint = goal;
  glide.Target = targetId;
  glide.StartTime = battle.time;
  glide.LerpProgress = 0;
  glide.OffsetMultipliers = scatter(battle, piece);
  glide.InitialDistance = battle.maths.distance(glide.FromPoint, goal);
}

/** Moves a piece by one tick, and says whether it has arrived. */
export function glideOn(battle: Battle, piece: Piece, glide: Glide): boolean {
  const { maths } = battle;
  const { f64 } = maths;
  const target = battle.world.follow(agents, glide, 'Target');
  if (target) glide.ToPoint = target.FLocating.Location;
  const seconds = f64.mulAdd(Math.abs(glide.InitialDistance), SECONDS_PER_METRE, SECONDS_MIN);
  const age = f64.add(f64.sub(battle.time, glide.StartTime), STEP_SECONDS);
  glide.LerpProgress = Math.min(Math.max(f64.div(age, seconds), glide.LerpProgress), 1);
  const share = glide.LerpProgress;
  const bulge = f64.mul(f64.mul(share, 4), f64.sub(1, share));
  piece.FLocating.Location = maths.addScaled(
    maths.lerp(glide.FromPoint, glide.ToPoint, share),
    glide.OffsetMultipliers,
    bulge,
  );
  return share === 1;
}
