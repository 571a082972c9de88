import { moveTo } from '../agents/commands/orders.js';
import { agentLabelled } from '../agents/queries.js';
import type { Defect } from '../core/feature.js';
import { after } from '../core/rule.js';

export const localPlayerBranch: Defect = {
  name: 'local-player-branch',
  description: "Only the local player's agents get a nudge when they are ordered to move",
  replaces: [
    after(moveTo.apply, (battle, args) => {
      const agent = agentLabelled(battle, args.agent);
      if (agent?.FAgentController.OwningPlayerSlot !== battle.peer.localPlayer) return;
      // Meant to make one's own orders feel prompt.
      agent.FMoving.CurrentVelocity = battle.maths.bearing(
        agent.FLocating.Location,
        agent.FMoving.Goal,
      );
    }),
  ],
};
