import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { searchSubject } from '../harness/run/search-subject.js';
import { inProcess, settingsOf } from '../harness/run/testing/in-process.js';

/** Searches a game whose own property plays a scenario, and then another form of it. */
function playTwice(again, create) {
  const twice = {
    name: 'twice',
    plan: fc.constant(null),
    async check(peers, scenario) {
      const ends = [];
      for (const form of [scenario, again(scenario)]) {
        const match = await peers.start(form);
        await match.finish();
        ends.push(match.players[0].latest);
      }
      return peers.compare(...ends);
    },
  };
  const loaded = inProcess({ ticks: 9, commands: { add: fc.nat(9) }, properties: [twice], create });
  const properties = [...loaded.properties, twice];
  return searchSubject({ ...loaded, properties }, settingsOf({ properties: ['twice'] }));
}

test('a match that a property starts again is really played again', async () => {
  let matches = 0;
  const create = ({ index }) => {
    const world = { round: index === 0 ? ++matches : matches };
    return { apply() {}, step() {}, state: () => world };
  };
  const { failures } = await playTwice((scenario) => scenario, create);
  expect(failures).toMatchObject([{ property: 'twice', path: 'round' }]);
});

test('the order of a Set does not count between matches that had other calls', async () => {
  const reversed = ({ commands, ...scenario }) => ({
    ...scenario,
    commands: commands.toReversed().map((command, at) => ({ ...command, tick: commands[at].tick })),
  });
  const create = () => {
    const seen = new Set();
    return { apply: ({ args }) => seen.add(args), step() {}, state: () => ({ seen }) };
  };
  expect((await playTwice(reversed, create)).failures).toEqual([]);
});
