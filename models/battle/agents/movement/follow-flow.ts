import type { Vector } from '../../../ecs/index.js';
import type { Battle } from '../../core/battle.js';
import { flowCellOf, flowDirection } from '../flow-fields.js';
import type { Agent } from '../kind.js';
import { mixInto } from '../path-fingerprint.js';
import { FLOW_FIELDS } from '../vocabulary.js';

/** Keeps an agent on the border of two cells from dithering. */
const HOLD_SECONDS = 0.3;
/** The cosine of the widest angle to the goal at which a field is still of use. */
const USEFUL_COSINE = 0.3;

/** The way that the agent's flow field points, or `direct` where that leads away from its goal. */
export function followFlow(battle: Battle, agent: Agent, direct: Vector): Vector {
  const { maths } = battle;
  const navigating = agent.FNavigating;
  const { Location } = agent.FLocating;
  const cell = flowCellOf(Location);
  const cellHash = mixInto(mixInto(navigating.FlowFieldLayerHandle, cell.x), cell.y) | 0;
  navigating.ChangeDirectionTimeLeft = maths.countDown(navigating.ChangeDirectionTimeLeft);
  if (cellHash !== navigating.LastSampledCellsHash && navigating.ChangeDirectionTimeLeft === 0) {
    const field = FLOW_FIELDS[navigating.FlowFieldLayerHandle];
    navigating.LastFlowFieldDirection = flowDirection(battle, field, Location);
    navigating.LastSampledCellsHash = cellHash;
    navigating.ChangeDirectionTimeLeft = HOLD_SECONDS;
  }
  navigating.FlowFieldLayerHandle = FLOW_FIELDS.indexOf(agent.FNavigation.FlowFieldToUse);
  const flow = navigating.LastFlowFieldDirection;
  if (maths.dot(flow, direct) < USEFUL_COSINE) return direct;
  battle.reached('flow-field-followed');
  return flow;
}
