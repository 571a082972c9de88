import { onAgentEvent } from '../agents/events.js';
import type { Feature } from '../core/feature.js';
import { after } from '../core/rule.js';
import { addHostType } from '../hosts/host.js';
import { transformAt } from '../hosts/pose.js';
import { drawEffects } from './draw-effects.js';
import { fxHostType, playEffect, sweepEffects } from './effects.js';
import { effects, fxHosts } from './kinds.js';

const ON_THE_CHEST = transformAt({ x: 0.4, y: 0, z: 1 });

const sparksOnHit = after(onAgentEvent, (battle, agent, event, _other) => {
  if (event !== 'hit') return;
  playEffect(battle, 'sparks', {
    OwnerEntity: agent.id,
    AttachToEntity: agent.id,
    SpawnOrigin: 'owner',
    bAttached: true,
    Transform: ON_THE_CHEST,
    LifeSpan: 0.25,
  });
});

export const fxFeature: Feature = {
  kinds: [fxHosts, effects],
  replaces: [addHostType(fxHostType), sparksOnHit],
  systems: { resolve: { sweepEffects } },
  probes: ['effect-reused'],
  frame: drawEffects,
};
