// Presentation: nothing here reaches the simulation, so it uses plain arithmetic.
import type { Vector } from '../../ecs/index.js';
import type { Battle } from '../core/battle.js';
import { stageOf } from '../hosts/stage.js';
import { type Effect, type FxHost, hostOfEffect } from './effects.js';
import { effects } from './kinds.js';

function moved(from: Vector, by: Vector, factor: number): Vector {
  return { x: from.x + by.x * factor, y: from.y + by.y * factor, z: from.z + by.z * factor };
}

function blend(from: Vector, to: Vector, share: number): Vector {
  return moved(from, moved(to, from, -1), share);
}

function readParent({ FFxVisualizing: visual }: Effect, { FHostHierarchy: parent }: FxHost): void {
  ({ location: visual.ParentGTLoc, rotation: visual.ParentGTRot } = parent.ResolvedWorldTransform);
  visual.ParentGTScale = parent.ResolvedWorldScale;
  visual.ParentVel = parent.ResolvedLinearVelocity;
  visual.ParentAngularVelocity = parent.ResolvedAngularVelocity;
  visual.ParentInterpParams = parent.ResolvedInterpParams;
}

function interpolate(effect: Effect, seconds: number, isNew: boolean): void {
  const visual = effect.FFxVisualizing;
  const { x: catchUpPerSecond, y: aheadSeconds } = visual.ParentInterpParams;
  const isSmoothed = visual.bCpuInterpMode && catchUpPerSecond > 0 && !isNew;
  const share = isSmoothed ? Math.min(seconds * catchUpPerSecond, 1) : 1;
  const goal = moved(effect.FLocating.Location, visual.ParentVel, aheadSeconds);
  const size = effect.FScaling.Scale;
  visual.CachedWorldLocation = blend(visual.CachedWorldLocation, goal, share);
  visual.CachedWorldScale = blend(visual.CachedWorldScale, { x: size, y: size, z: size }, share);
  visual.CachedWorldRotation = effect.FRotating.RotationQuat;
}

/** Eases each effect toward its simulated place. A dormant one keeps its last values. */
export function drawEffects(battle: Battle, seconds: number): void {
  for (const effect of battle.world.all(effects)) {
    const host = hostOfEffect(battle, effect);
    if (!host?.FFxConfig_Final.bSpawned || host.FFxConfig_Final.bIsPooled) continue;
    const visual = effect.FFxVisualizing;
    const isNew = visual.InstanceId === 0;
    if (isNew) {
      const stage = stageOf(battle);
      visual.RendererActor = stage.handleOf(
        `renderer ${effect.FSubType.Index} ${effect.FStyleType.Index}`,
      );
      visual.InstanceId = stage.newHandle();
    }
    readParent(effect, host);
    interpolate(effect, seconds, isNew);
  }
}
