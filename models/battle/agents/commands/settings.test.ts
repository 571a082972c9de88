import { expect, test } from 'vitest';
import { startBattle } from '../../testing/start-battle.js';
import { SWITCHES } from './switches.js';

const CHANGES = [
  ...SWITCHES.map((name) => ({ toggled: [name] })),
  { patrolOrigin: { x: 1, y: 2 } },
  { commandCenter: { x: 3, y: 4 } },
  { traceQuery: { Priority: 32 } },
  { lootQuery: { Any: 2 } },
  { flowField: 'whirl' },
];

test.each(CHANGES)('%j, set at run time, survives a restore', (change) => {
  const { simulation, spawn, apply } = startBattle();
  spawn();
  const before = simulation.state();
  apply('configure', { agent: 'agent#1', ...change });
  expect(simulation.state()).not.toEqual(before);

  const joiner = startBattle().simulation;
  joiner.restore(simulation.snapshot());
  expect(joiner.state()).toEqual(simulation.state());
});

test.each(['configure', 'moveTo', 'attack', 'steer', 'emote', 'impulse', 'hurt'])(
  '%s does nothing for a label that was never made',
  (type) => {
    const { simulation, spawn, apply } = startBattle();
    spawn();
    const before = simulation.hash();
    apply(type, { agent: 'agent#9', target: 'agent#1', x: 1, y: 1, amount: 5, speed: 5, clip: 0 });
    expect(simulation.hash()).toBe(before);
  },
);
