import { onAgentEvent } from '../agents/events.js';
import type { Feature } from '../core/feature.js';
import { after } from '../core/rule.js';
import { attach } from './attach.js';
import { resolveHosts } from './hierarchy.js';
import { addHostType, createHost } from './host.js';
import { actorHosts, agentHosts, soundHosts } from './kinds.js';
import { placeHosts, retireHosts, runHosts } from './life-cycle.js';
import { FPools } from './pool.js';
import { actorHostType, limitSounds, showProps, soundHostType } from './props.js';
import { agentHostType } from './riders.js';

const clashOnAttack = after(onAgentEvent, (battle, agent, event, _other) => {
  if (event !== 'attack') return;
  createHost(battle, soundHostType, {
    SoftSound: 'clash',
    OwnerEntity: agent.id,
    SpawnOrigin: 'owner',
    LifeSpan: 0.3,
    Concurrency: 1,
    RadiusThreshold: 3,
  });
});

export const hostsFeature: Feature = {
  kinds: [actorHosts, soundHosts, agentHosts],
  worldFragments: [FPools],
  replaces: [
    addHostType(actorHostType),
    addHostType(soundHostType),
    addHostType(agentHostType),
    clashOnAttack,
  ],
  commands: { attach },
  systems: {
    attach: { placeHosts, resolveHosts, runHosts, limitSounds },
    resolve: { retireHosts },
  },
  probes: ['host-reused', 'host-on-host', 'host-orphaned', 'agent-carried'],
  frame: showProps,
};
