import { shoot } from '../agents/shoot.js';
import type { Battle } from '../core/battle.js';
import type { Feature } from '../core/feature.js';
import { replace } from '../core/rule.js';
import { addHostType } from '../hosts/host.js';
import { findPose, flyingPose } from '../hosts/pose.js';
import { stageOf } from '../hosts/stage.js';
import { fire, shootArrow } from './fire.js';
import { projectileHosts, projectiles } from './kinds.js';
import { projectileHostType } from './launch.js';
import { isFlying } from './projectile.js';
import { ageProjectilePool, runProjectiles } from './run-projectiles.js';

const carryHosts = replace(findPose, (previous) => (battle, id) => {
  const projectile = battle.world.find(projectiles, id);
  if (!projectile) return previous(battle, id);
  return isFlying(projectile)
    ? flyingPose(projectile, projectile.FProjectileVisualizing)
    : undefined;
});

/** Points each new or restored projectile at the actor that hears its events on this peer. */
function bindReceivers(battle: Battle): void {
  for (const { FProjectileEvent, FProjectileEventRT } of battle.world.all(projectiles)) {
    if (FProjectileEventRT.Receiver !== 0) continue;
    FProjectileEvent.EventReceiveSoftActor = battle.peer.localPlayer;
    FProjectileEventRT.Receiver = stageOf(battle).handleOf(
      `player ${FProjectileEvent.EventReceiveSoftActor}`,
    );
  }
}

export const projectilesFeature: Feature = {
  kinds: [projectileHosts, projectiles],
  replaces: [addHostType(projectileHostType), carryHosts, replace(shoot, () => shootArrow)],
  commands: { fire },
  systems: { strike: { runProjectiles }, resolve: { ageProjectilePool } },
  probes: [
    'static-projectile',
    'interpolated-projectile',
    'ballistic-projectile',
    'tracking-projectile',
    'point-damage',
    'radial-damage',
    'beam-damage',
    'projectile-blocked',
    'projectile-reused',
  ],
  frame: bindReceivers,
};
