import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { damageTaken } from '../agents/damage.js';
import { startBattle } from '../testing/start-battle.js';
import { command } from './feature.js';
import { replace } from './rule.js';

test('a later feature wraps a rule as the earlier ones left it', () => {
  const changing = (change) => ({
    replaces: [
      replace(
        damageTaken,
        (previous) =>
          (...args) =>
            change(previous(...args)),
      ),
    ],
  });
  const rig = startBattle({ features: [changing((n) => n - 10), changing((n) => n / 2)] });
  const agent = rig.dummy();
  rig.apply('hurt', { agent: 'agent#1', amount: 50 });
  expect(agent.FHealth.Current).toBe(80);
});

test('two features cannot declare the same command', () => {
  const features = [{ commands: { spawn: command(fc.nat(), () => {}) } }];
  expect(() => startBattle({ features })).toThrow('spawn is declared by two features. Rename one.');
});

test('an unknown command is refused by name', () => {
  expect(() => startBattle().apply('toString', {})).toThrow('no command "toString"');
});

test('time is the tick count times the step, with no drift', () => {
  const rig = startBattle();
  rig.step(1000);
  expect(rig.battle.time).toBe(1000 * Math.fround(0.05));
});
