// One peer's pointer and selection. They live outside the world, so a restore leaves them be.
import { ref } from '../../../../harness/contract/index.js';
import { withOverrides } from '../../core/arguments.js';
import type { Battle } from '../../core/battle.js';
import { command } from '../../core/feature.js';
import type { Stream } from '../../maths/roll.js';
import { rollPatrolPoint } from '../behaviors/rest.js';
import type { Agent } from '../kind.js';
import { agentLabelled } from '../queries.js';

function localVisualRegistry() {
  return { hovered: 0, selected: new Set<number>() };
}

function onAgent(apply: (battle: Battle, agent: Agent) => void) {
  return command(withOverrides({ agent: ref('agent') }, {}), (battle, args) => {
    const agent = agentLabelled(battle, args.agent);
    if (agent) apply(battle, agent);
  });
}

export const hover = onAgent((battle, agent) => {
  battle.local(localVisualRegistry).hovered = agent.id;
});

/** Adds one of the local player's own agents to the selection, or takes it out. */
export const select = onAgent((battle, { id, FSelect, FAgentController }) => {
  if (!FSelect.bEnable || FAgentController.OwningPlayerSlot !== battle.peer.localPlayer) return;
  const { selected } = battle.local(localVisualRegistry);
  if (!selected.delete(id)) selected.add(id);
});

/** A rule: the stream that a preview draws from. A copy, since drawing changes it. */
export function previewStream({ FDeterminism }: Agent): Stream {
  return { RandomStream: FDeterminism.RandomStream };
}

/** Shows where the agent would patrol to if it set out now. */
export const preview = onAgent((battle, agent) => {
  agent.FAgentDebug.PreviewGoal = rollPatrolPoint(battle, agent, battle.rule(previewStream)(agent));
});

/** Puts the selection back on an agent, whose local flags a restore clears. */
export function showSelection(battle: Battle, agent: Agent): void {
  const { hovered, selected } = battle.local(localVisualRegistry);
  agent.Selected = selected.has(agent.id);
  agent.BeingSelect = hovered === agent.id;
}
