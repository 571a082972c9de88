import { expect, test } from 'vitest';
import { startBattle } from '../../testing/start-battle.js';
import { agentLabelled } from '../queries.js';

function point(rig, type) {
  rig.simulation.applyLocal({ type, args: { agent: 'agent#1' } });
}

test('peers that draw and select differently agree on state and hash', () => {
  const [owner, other] = [0, 1].map((localPlayer) => {
    const rig = startBattle({ localPlayer });
    const agent = rig.dummy({ x: 3 });
    rig.apply('hurt', {
      agent: 'agent#1',
      amount: 30,
      type: 'ice',
      SlowParams: { Strength: 0.5, Seconds: 4 },
    });
    point(rig, 'select');
    if (localPlayer === 1) point(rig, 'preview');
    rig.step();
    rig.simulation.frame(localPlayer === 0 ? 1 / 60 : 1 / 20);
    return { agent, ...rig.simulation };
  });
  expect([owner.agent.Selected, other.agent.Selected]).toEqual([true, false]);
  expect(owner.agent.FAgentDebug.PreviewGoal).not.toEqual(other.agent.FAgentDebug.PreviewGoal);
  expect(owner.agent.FVisualizing.Location).not.toEqual(other.agent.FVisualizing.Location);
  expect(owner.agent.FAnimating.IceFxInterped).toBeLessThan(other.agent.FAnimating.IceFxInterped);
  expect(owner.state()).toEqual(other.state());
  expect(owner.hash()).toBe(other.hash());
});

test("a restore clears the selection's flags, and the next frame replays this peer's own", () => {
  const [sender, receiver] = [startBattle(), startBattle()];
  for (const [rig, type] of [
    [sender, 'hover'],
    [receiver, 'select'],
  ]) {
    rig.dummy();
    point(rig, type);
    rig.simulation.frame(0.1);
  }
  receiver.simulation.restore(sender.simulation.snapshot());
  const agent = agentLabelled(receiver.battle, 'agent#1');
  expect([agent.Selected, agent.BeingSelect]).toEqual([false, false]);
  receiver.simulation.frame(0.1);
  expect([agent.Selected, agent.BeingSelect]).toEqual([true, false]);
});
