import type { Battle } from '../../core/battle.js';
import type { Agent } from '../kind.js';
import type { Behavior } from '../vocabulary.js';
import type { Conduct } from './conduct.js';
import { attack, chase } from './fight.js';
import { gather } from './gather.js';
import { march } from './march.js';
import { reinforce } from './reinforce.js';
import { idle, patrol, sleep } from './rest.js';
import { returnHome } from './return-home.js';

const CONDUCTS: Readonly<Record<Behavior, Conduct>> = {
  die: { wants: (_, agent) => agent.FDyingTag, standsStill: true },
  appear: { wants: (_, agent) => agent.FAppearingTag, standsStill: true },
  attack,
  move: march,
  chase,
  reinforce,
  gather,
  return: returnHome,
  sleep,
  patrol,
  idle,
};

function inOrder(names: readonly Behavior[]) {
  return names.map((name) => ({ name, conduct: CONDUCTS[name] }));
}

/** By control mode, most urgent first. A player's agent does only what it is told. */
const CHOICES = {
  ai: inOrder(Object.keys(CONDUCTS) as Behavior[]),
  player: inOrder(['die', 'appear', 'attack', 'move', 'chase', 'idle']),
};

export function switchTo(battle: Battle, agent: Agent, behavior: Behavior): void {
  const { FBehaving, FMoving } = agent;
  CONDUCTS[FBehaving.ActiveBehavior].exit?.(battle, agent);
  FBehaving.ActiveBehavior = behavior;
  FBehaving.RequestedBehavior = behavior;
  FBehaving.bHasSwitchRequest = false;
  FMoving.bMovingToGoal = false;
  FMoving.bStopActiveMovement = CONDUCTS[behavior].standsStill ?? false;
  CONDUCTS[behavior].enter?.(battle, agent);
  battle.reached(`behavior-${behavior}`);
}

/** Grants the last tick's request, acts, and asks for whatever is now most urgent. */
export function behave(battle: Battle, agent: Agent): void {
  const behaving = agent.FBehaving;
  const isCommitted = agent.FAttacking.State === 'striking' && !agent.FDyingTag;
  if (behaving.bHasSwitchRequest && !isCommitted) {
    switchTo(battle, agent, behaving.RequestedBehavior);
  }
  CONDUCTS[behaving.ActiveBehavior].run?.(battle, agent);

  for (const { name, conduct } of CHOICES[agent.FAgentController.ControlMode]) {
    if (!conduct.wants(battle, agent)) continue;
    behaving.bHasSwitchRequest = name !== behaving.ActiveBehavior;
    if (behaving.bHasSwitchRequest) behaving.RequestedBehavior = name;
    return;
  }
}
