import * as fc from 'fast-check';
import { fresh, ref } from '../../../harness/subject/index.js';
import { coordinate, netIdOf, withOverrides } from '../core/arguments.js';
import type { Battle } from '../core/battle.js';
import { command, type Feature } from '../core/feature.js';
import { spawnEntity } from '../core/spawn-entity.js';
import { STEP_SECONDS } from '../maths/maths.js';
import { flat, ZERO } from '../maths/vectors.js';
import { dealDamage } from './damage.js';
import { raise } from './events.js';
import { agents } from './kind.js';
import { agentLabelled, enemiesOf, TEAM_COUNT } from './queries.js';

const spawn = command(
  withOverrides(
    { id: fresh('agent'), team: fc.nat(TEAM_COUNT - 1), x: coordinate, y: coordinate },
    {},
  ),
  (battle, args) => {
    const agent = spawnEntity(battle, agents);
    agent.FAgentController.LockstepNetID = netIdOf(args.id);
    agent.FTeam.index = args.team;
    agent.FLocating.Location = flat(args);
    agent.FDamage.Damage = 20;
    agent.FDamage.Query = enemiesOf(args.team);
    raise(battle, agent, 'appear');
  },
);

const moveTo = command(
  fc.record({ agent: ref('agent'), x: coordinate, y: coordinate }),
  (battle, args) => {
    const moving = agentLabelled(battle, args.agent)?.FMoving;
    if (!moving) return;
    moving.Goal = flat(args);
    moving.bMovingToGoal = true;
  },
);

const hurt = command(
  fc.record({ agent: ref('agent'), amount: fc.nat(200) }),
  (battle, { agent, amount }) => {
    const victim = agentLabelled(battle, agent);
    if (victim)
      dealDamage(battle, victim, { amount, type: 'normal', instigator: 0, direction: ZERO });
  },
);

function walk({ world, maths }: Battle): void {
  for (const { FMoving, FLocating } of world.all(agents)) {
    if (!FMoving.bMovingToGoal) continue;
    FMoving.CurrentVelocity = maths.clampLength(maths.sub(FMoving.Goal, FLocating.Location), 4);
    FLocating.Location = maths.addScaled(FLocating.Location, FMoving.CurrentVelocity, STEP_SECONDS);
    FMoving.bMovingToGoal = maths.distance(FMoving.Goal, FLocating.Location) > 0.3;
  }
}

function die({ world }: Battle): void {
  for (const agent of world.all(agents)) if (agent.FDyingTag) world.destroy(agent);
}

export const agentsFeature: Feature = {
  kinds: [agents],
  probes: ['critical-hit'],
  commands: { spawn, moveTo, hurt },
  systems: { move: { walk }, resolve: { die } },
};
