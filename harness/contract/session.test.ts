import { expect, test } from 'vitest';
import { fitNetwork, flawInNetwork, sessionOf } from './session.js';

const at = (tick, type, peer, more = {}) => ({ tick, type, peer, ...more });
const pause = (tick, ticks) => at(tick, 'pause', 1, { ticks });
const sessionWith = (server) => sessionOf({ session: { peers: [2, 3], outageTicks: 10, server } });

test.each([
  [[pause(1, 9)], undefined],
  [[pause(1, 10)], 'an outage of 11 ticks'],
  [[pause(1, 5), pause(11, 5)], 'an outage of 16 ticks'],
  [[pause(1, 5), pause(12, 5)], undefined],
  [[at(2, 'leave', 1), at(3, 'leave', 2)], 'more than one peer leaves'],
  [[at(1, 'leave', 1)], 'was not there'],
  [[at(2, 'restart', 0, { ticks: 1 })], 'takes the server away'],
  [[at(2, 'loss', 1, { to: 2, ticks: 1 })], 'does not exist'],
  [[at(2, 'pause', 1, { to: 0, ticks: 1 })], 'takes no "to"'],
  [[at(2, 'delay', 1)], 'needs "ticks"'],
])('around a server, with a latency of two ticks, %j has the flaw %s', (network, flaw) => {
  expect(flawInNetwork(sessionWith(true), { peers: 3, delays: [1], network })).toEqual(
    flaw && expect.stringContaining(flaw),
  );
});

test('faults are cut to the match, and one peer of a mesh stays', () => {
  const network = [
    pause(28, 9),
    at(5, 'restart', 0, { ticks: 2 }),
    at(20, 'leave', 1),
    pause(31, 1),
  ];
  expect(fitNetwork(sessionWith(false), { peers: 2, ticks: 30, delays: [], network })).toEqual([
    network[1],
    pause(28, 3),
  ]);
});
