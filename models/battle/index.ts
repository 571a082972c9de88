// The public `lockcheck/battle`.
export { crowd } from './agents/crowd.js';
export { damageTaken, dealDamage, type Hit } from './agents/damage.js';
export { onAgentEvent } from './agents/events.js';
export { FLocating } from './agents/fragments/body.js';
export { FDeterminism } from './agents/fragments/identity.js';
export { type Agent, agents } from './agents/kind.js';
export { agentLabelled, agentsNear } from './agents/queries.js';
export { withOverrides } from './core/arguments.js';
export type { Battle } from './core/battle.js';
export { command, type Defect, type Feature } from './core/feature.js';
export { after, replace } from './core/rule.js';
export { spawnEntity } from './core/spawn-entity.js';
export { type BattleOptions, defineBattle } from './define-battle.js';
export { STEP_SECONDS } from './maths/maths.js';
export { roll } from './maths/roll.js';
export { deadZone } from './maths/vectors.js';
