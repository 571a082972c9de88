// Three levels of animation lie over each other: locomotion, action and a player's montage.
import type { Battle } from '../core/battle.js';
import { STEP_SECONDS } from '../maths/maths.js';
import { rollIndex } from '../maths/roll.js';
import { clipSeconds, pickClip, stopMontage } from './clips.js';
import type { Agent } from './kind.js';

const WALKING_SPEED = 0.25;
const FRAMES_PER_CLIP = 32;

/** A rule. */
export function isWalking(_battle: Battle, { FMoving }: Agent): boolean {
  return FMoving.AverageSpeed > WALKING_SPEED;
}

function locomotionOf(battle: Battle, agent: Agent) {
  if (agent.FMoving.FallingTimer > 0) return 'fall';
  return battle.rule(isWalking)(battle, agent) ? 'move' : 'idle';
}

function actionOf(agent: Agent) {
  if (agent.FDyingTag) return 'death';
  if (agent.FAppearingTag) return 'appear';
  if (agent.FAttacking.State === 'striking') return 'attack';
  return agent.FBeingHit.AnimTime > 0 ? 'hit' : 'none';
}

/** Loops start at a frame of the agent's own, so that a crowd is not in step. */
export function rollStartFrames({ FAnimating, FDeterminism }: Agent): void {
  FAnimating.IdleRandomStartFrame = rollIndex(FDeterminism, FRAMES_PER_CLIP);
  FAnimating.MoveRandomStartFrame = rollIndex(FDeterminism, FRAMES_PER_CLIP);
}

function startFrameOf({ FAnimating }: Agent): number {
  if (FAnimating.AnimState === 'idle') return FAnimating.IdleRandomStartFrame;
  return FAnimating.AnimState === 'move' ? FAnimating.MoveRandomStartFrame : 0;
}

/** `AnimBlendResult` is the share of the shown clip that has been played. */
function play({ maths: { f32 } }: Battle, agent: Agent): void {
  const animating = agent.FAnimating;
  const shown = animating.AnimState;
  if (shown !== animating.PreviousAnimState) {
    animating.PreviousAnimState = shown;
    animating.AnimBlendResult = startFrameOf(agent) / FRAMES_PER_CLIP;
  }
  if (shown === 'none') return;
  const rate = shown === 'montage' ? animating.MontagePlayRate : 1;
  const share = f32.div(STEP_SECONDS, clipSeconds(agent, shown));
  const played = f32.mulAdd(share, rate, animating.AnimBlendResult);
  animating.AnimBlendResult = played < 1 ? played : 0;
  if (played >= 1 && shown === 'montage' && !animating.bMontageLooping) stopMontage(agent);
}

export function animate(battle: Battle, agent: Agent): void {
  const animating = agent.FAnimating;
  play(battle, agent);
  // The shown level climbs one a tick toward the highest in use, and drops to it at once.
  let highest = animating.Level2State === 'none' ? 1 : 2;
  if (animating.Level3State !== 'none') highest = 3;
  const level = Math.min(animating.CurrentAnimBlendLevel + 1, highest);
  animating.CurrentAnimBlendLevel = level;
  if (level === 3) animating.AnimState = animating.Level3State;
  else animating.AnimState = level === 2 ? animating.Level2State : animating.Level1State;

  const locomotion = locomotionOf(battle, agent);
  if (locomotion !== animating.Level1State) {
    animating.Level1State = locomotion;
    pickClip(agent, locomotion);
  }
  animating.Level2State = actionOf(agent);
}
