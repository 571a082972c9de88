import { expect, test } from 'vitest';
import { check } from '../../../cli/library.js';
import { Project } from '../../../cli/testing/project.js';

const DICE = `let turns = 0;
export default {
  name: 'dice',
  ticks: 3,
  commands: {},
  create() {
    const world = { roll: 0 };
    const step = () => void (world.roll = ++turns + Math.random());
    return { apply() {}, step, state: () => world };
  },
};`;

test('where a call and an earlier match would each do, the call is blamed', async () => {
  const options = { seed: 1, runs: 1, corpus: false, differences: ['history', 'random'] };
  const { failures } = await check(new Project().write('dice.js', DICE), options);
  expect(failures).toMatchObject([{ differences: ['random'] }]);
});
