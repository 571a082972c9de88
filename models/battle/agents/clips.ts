import { rollIndex } from '../maths/roll.js';
import type { Agent } from './kind.js';

export const VARIANT_COUNT = 3;

/** Each animation has three clips. Their lengths time attacks, entrances and deaths. */
const CLIPS = {
  idle: { field: 'SelectedIdleAnimIndex', seconds: [1, 1.5, 2] },
  move: { field: 'SelectedMoveAnimIndex', seconds: [0.5, 0.625, 0.75] },
  fall: { field: 'SelectedFallAnimIndex', seconds: [0.5, 0.75, 1] },
  appear: { field: 'SelectedAppearAnimIndex', seconds: [0.125, 0.1875, 0.25] },
  attack: { field: 'SelectedAttackAnimIndex', seconds: [0.125, 0.1875, 0.25] },
  hit: { field: 'SelectedHitAnimIndex', seconds: [0.25, 0.375, 0.5] },
  death: { field: 'SelectedDeathAnimIndex', seconds: [0.25, 0.375, 0.5] },
  montage: { field: 'SelectedMontageAnimIndex', seconds: [0.5, 1, 2] },
} as const;

type Animation = keyof typeof CLIPS;

/** Chooses another clip than the last. */
export function pickClip({ FAnimating, FDeterminism }: Agent, animation: Animation): void {
  const { field } = CLIPS[animation];
  const skipped = rollIndex(FDeterminism, VARIANT_COUNT - 1);
  FAnimating[field] = (FAnimating[field] + 1 + skipped) % VARIANT_COUNT;
}

export function clipSeconds({ FAnimating }: Agent, animation: Animation): number {
  const { field, seconds } = CLIPS[animation];
  return seconds[Math.abs(FAnimating[field]) % VARIANT_COUNT];
}

export function stopMontage({ FAnimating }: Agent): void {
  FAnimating.SelectedMontageAnimIndex = -1;
  FAnimating.Level3State = 'none';
}
