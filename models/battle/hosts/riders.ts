import type { Entity, View } from '../../ecs/index.js';
import { agents } from '../agents/kind.js';
import type { FAgentHostConfig_Final } from './fragments.js';
import type { HostType } from './host.js';
import { agentHosts } from './kinds.js';

/** A ride ends this far from its start: two agents that ride each other would travel for ever. */
const RIDE_METRES = 20;
/** The most of its carrier's speed that a rider takes on. */
const SPEED_MAX = 10;

/** Carries an agent for as long as the host has a parent. With none, it sets the agent down. */
export const agentHostType: HostType<
  Entity<typeof agentHosts>,
  View<typeof FAgentHostConfig_Final>
> = {
  kind: agentHosts,
  freeList: 'AgentHosts',
  reuseProbe: 'host-reused',
  stateOf: (host) => host.FAgentHostConfig_Final,
  update(battle, { id, FAgentHostConfig_Final: config, FHostHierarchy }) {
    const rider = battle.world.follow(agents, config, 'AgentToAttach');
    if (!rider || rider.FDyingTag || config.HostEntity !== id) return false;
    const { location } = FHostHierarchy.ResolvedWorldTransform;
    if (battle.maths.distance(location, config.SpawnTransform.location) > RIDE_METRES) return false;
    rider.FLocating.Location = location;
    rider.FMoving.bComponentDrivenPosition = true;
    rider.FMoving.CurrentVelocity = battle.maths.clampLength(
      FHostHierarchy.ResolvedLinearVelocity,
      SPEED_MAX,
    );
    battle.reached('agent-carried');
    return FHostHierarchy.AttachmentSource !== 'none';
  },
  end({ world }, { FAgentHostConfig_Final: config }) {
    const rider = config.bSpawned ? world.follow(agents, config, 'AgentToAttach') : undefined;
    if (rider) rider.FMoving.bComponentDrivenPosition = false;
  },
};
