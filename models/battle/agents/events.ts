import type { Battle } from '../core/battle.js';
import type { Agent } from './kind.js';

export type AgentEvent = 'appear' | 'attack' | 'hit' | 'death';

/** A rule that does nothing, for other features to listen to with `after`. */
export function onAgentEvent(
  _battle: Battle,
  _agent: Agent,
  _event: AgentEvent,
  /** The id of the target of an attack, or of the instigator of a hit or a death; else 0. */
  _other: number,
): void {}

export function raise(battle: Battle, agent: Agent, event: AgentEvent, other = 0): void {
  if (!agent.FAgentEvent.bEnable) return;
  agent.FAgentEventRT.Events++;
  battle.rule(onAgentEvent)(battle, agent, event, other);
}
