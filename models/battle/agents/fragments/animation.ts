import {
  bool,
  defineFragment,
  float,
  hashed,
  initially,
  int,
  presentation,
} from '../../../ecs/index.js';
import { animation } from '../vocabulary.js';

export const FAnimating = defineFragment('FAnimating', {
  fields: {
    Level1State: animation,
    Level2State: animation,
    Level3State: animation,
    AnimBlendResult: float,
    AnimState: animation,
    PreviousAnimState: animation,
    CurrentAnimBlendLevel: int,
    SelectedIdleAnimIndex: int,
    SelectedMoveAnimIndex: int,
    SelectedFallAnimIndex: int,
    SelectedAppearAnimIndex: int,
    SelectedAttackAnimIndex: hashed(int),
    SelectedHitAnimIndex: hashed(int),
    SelectedDeathAnimIndex: int,
    SelectedMontageAnimIndex: hashed(initially(int, -1)),
    MontagePlayRate: hashed(initially(float, 1)),
    bMontageLooping: hashed(bool),
    HitGlow: presentation(float),
    Dissolve: presentation(float),
    IceFx: presentation(float),
    FireFx: presentation(float),
    PoisonFx: presentation(float),
    IceFxInterped: presentation(float),
    FireFxInterped: presentation(float),
    PoisonFxInterped: presentation(float),
    IdleRandomStartFrame: int,
    MoveRandomStartFrame: int,
  },
});

export const FHealthBar = defineFragment('FHealthBar', {
  fields: {
    TargetRatio: presentation(initially(float, 1)),
    CurrentRatio: presentation(initially(float, 1)),
    Opacity: presentation(float),
  },
});
