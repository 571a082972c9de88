import * as fc from 'fast-check';
import { type Generated, point } from '../../core/arguments.js';
import { flat } from '../../maths/vectors.js';
import type { Agent } from '../kind.js';
import { queryChanges } from '../queries.js';
import { UNIT_NAMES } from '../units.js';
import { FLOW_FIELDS, PLAYER_NAMES } from '../vocabulary.js';
import { SWITCHES, toggle } from './switches.js';

const multiplier = fc.constantFrom(0.5, 1.3, 2);

/** What `spawn` and `configure` can both set. */
export const settings = {
  unit: fc.constantFrom(...UNIT_NAMES),
  owner: fc.nat(PLAYER_NAMES.length - 1),
  control: fc.constantFrom('ai', 'player'),
  toggled: fc.uniqueArray(fc.constantFrom(...SWITCHES), { minLength: 1, maxLength: 4 }),
  scale: multiplier,
  speed: multiplier,
  turnSpeed: multiplier,
  patrolOrigin: point,
  commandCenter: point,
  flowField: fc.constantFrom(...FLOW_FIELDS),
  traceQuery: queryChanges,
  damageQuery: queryChanges,
  lootQuery: queryChanges,
};

export type Settings = Partial<Generated<typeof settings>>;

export function applySettings(agent: Agent, given: Settings): void {
  const { FAgentController, FMoving, FTrace, FDamage, FGather } = agent;
  if (given.unit) agent.FSubType.Index = UNIT_NAMES.indexOf(given.unit);
  if (given.owner !== undefined) FAgentController.OwningPlayerSlot = given.owner;
  if (given.control) FAgentController.ControlMode = given.control;
  for (const name of given.toggled ?? []) toggle(agent, name);
  if (given.scale) agent.FScaling.Scale = given.scale;
  if (given.speed) FMoving.MoveSpeedMult = given.speed;
  if (given.turnSpeed) FMoving.TurnSpeedMult = given.turnSpeed;
  if (given.patrolOrigin) agent.FPatrol.Origin = flat(given.patrolOrigin);
  if (given.commandCenter) agent.FReinforce.CommandCenter = flat(given.commandCenter);
  if (given.flowField !== undefined) agent.FNavigation.FlowFieldToUse = given.flowField;
  if (given.traceQuery) FTrace.Query = { ...FTrace.Query, ...given.traceQuery };
  if (given.damageQuery) FDamage.Query = { ...FDamage.Query, ...given.damageQuery };
  if (given.lootQuery) FGather.LootQuery = { ...FGather.LootQuery, ...given.lootQuery };
}
