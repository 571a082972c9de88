import type { Agent } from '../kind.js';

/** Switch → the fragment whose `bEnable` it is. All start on. */
const ENABLES = {
  patrol: 'FPatrol',
  move: 'FMove',
  chase: 'FChase',
  attack: 'FAttack',
  appear: 'FAppear',
  death: 'FDeath',
  defence: 'FDefence',
  sleep: 'FSleep',
  reinforce: 'FReinforce',
  return: 'FReturn',
  trace: 'FTrace',
  gather: 'FGather',
  avoidance: 'FAvoidance',
  select: 'FSelect',
  debuff: 'FDebuff',
  events: 'FAgentEvent',
  statistics: 'FStatistics',
} as const;

const OTHERS = ['trafficRules', 'lockHealth', 'ignoreInput', 'pinned', 'hidden'] as const;

export const SWITCHES = [...(Object.keys(ENABLES) as (keyof typeof ENABLES)[]), ...OTHERS];

export function toggle(agent: Agent, name: (typeof SWITCHES)[number]): void {
  const { FAvoidance, FHealth, FMoving } = agent;
  if (name === 'trafficRules') FAvoidance.bUseTrafficRules = !FAvoidance.bUseTrafficRules;
  else if (name === 'lockHealth') FHealth.bLockHealth = !FHealth.bLockHealth;
  else if (name === 'ignoreInput') FMoving.bMoveInputIgnored = !FMoving.bMoveInputIgnored;
  else if (name === 'pinned') FMoving.bComponentDrivenPosition = !FMoving.bComponentDrivenPosition;
  else if (name === 'hidden') agent.Hidden = !agent.Hidden;
  else agent[ENABLES[name]].bEnable = !agent[ENABLES[name]].bEnable;
}
