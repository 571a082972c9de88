import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Network } from './network.js';

const message = (tick, to?) => ({ tick, to, bytes: Uint8Array.of(tick) });

/** Peer 0 sends its tick on each of the first few. Gives what peer 1 gets, as "what@when". */
function heard(fault, { ticks = 5, delays = [], hearer = 1 } = {}) {
  const network = new Network({ peers: 2, delays, network: fault ? [{ peer: 0, ...fault }] : [] });
  const got = [];
  for (let tick = 1; tick <= 20; tick++) {
    network.turnTo(tick);
    for (const peer of [0, 1]) {
      if (network.isAway(peer, tick) || network.isPaused(peer)) continue;
      for (const { bytes, isUp } of network.takeUntil(peer, tick))
        if (peer === hearer) got.push(`${bytes?.[0] ?? (isUp ? 'up' : 'down')}@${tick}`);
      if (peer === 0 && tick <= ticks) network.post(0, [message(tick)]);
    }
  }
  return got.join(' ');
}

test.each([
  [undefined, 'up@1 1@2 2@3 3@4 4@5 5@6'],
  [{ type: 'delay', tick: 2, ticks: 1, by: 2 }, 'up@1 1@2 2@5 3@5 4@5 5@6'],
  [{ type: 'reorder', tick: 2, ticks: 1, by: 2 }, 'up@1 1@2 3@4 2@5 4@5 5@6'],
  [{ type: 'duplicate', tick: 2, ticks: 1, by: 5 }, 'up@1 1@2 2@3 3@4 4@5 5@6 2@8'],
  [{ type: 'loss', tick: 2, ticks: 3, every: 2 }, 'up@1 1@2 3@4 5@6'],
  [{ type: 'loss', tick: 1, ticks: 9, peer: 1, to: 0 }, 'up@1 1@2 2@3 3@4 4@5 5@6'],
  [{ type: 'pause', tick: 2, ticks: 3, peer: 1 }, 'up@1 1@5 2@5 3@5 4@5 5@6'],
  [{ type: 'disconnect', tick: 3, ticks: 1 }, 'up@1 1@2 down@3 up@4 4@5 5@6'],
  [{ type: 'disconnect', tick: 3, ticks: 1, by: 4 }, 'up@1 1@2 down@7 up@7 4@7 5@7'],
  [{ type: 'disconnect', tick: 3, ticks: 1, by: 2, peer: 1 }, 'up@1 1@2 down@3 up@4 5@6'],
  [{ type: 'late-join', tick: 1, ticks: 3, peer: 1 }, 'up@4 4@5 5@6'],
  [{ type: 'restart', tick: 3, ticks: 1, peer: 1 }, 'up@1 1@2 up@4 4@5 5@6'],
  [{ type: 'leave', tick: 3, by: 2 }, 'up@1 1@2 down@5'],
])('%j gives %s', (fault, expected) => {
  expect(heard(fault)).toBe(expected);
});

test('a message is late by the latency of its tick, and never overtakes', () => {
  expect(heard(undefined, { ticks: 3, delays: [4, 0] })).toBe('up@1 1@6 2@6 3@8');
});

test('nothing that is sent within the horizon arrives within it', async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(9)), fc.nat(30), (delays, now) => {
      const horizon = new Network({ delays }).horizonFrom(now);
      expect(horizon).toBeGreaterThan(now);
      for (let tick = now + 1; tick <= horizon; tick++) {
        const network = new Network({ delays });
        network.turnTo(1);
        for (const peer of [0, 1]) network.takeUntil(peer, 1);
        network.post(0, [message(tick)]);
        expect(network.takeUntil(1, horizon)).toEqual([]);
        expect(network.takeUntil(1, Infinity)).toHaveLength(1);
      }
    }),
    { seed: 1 },
  );
});
