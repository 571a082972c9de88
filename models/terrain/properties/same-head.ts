import * as fc from 'fast-check';
import type { Property, Violation } from '../../../harness/contract/index.js';
import type { JoinHead } from '../join/join-head.js';
import { pageTiles } from '../session/setup.js';
import type { OfferedHead } from '../session/terrain-simulation.js';
import { withOneReplica } from './with-one-replica.js';

/**
 * The authority and the replica would send a third peer the same head, at every position where
 * both end a tick. The head holds the hashes of the save and of the masks, so it speaks for them.
 */
export const sameHead: Property<{ pageTiles: number }> = {
  name: 'same-head',
  plan: fc.record({ pageTiles }),
  async check(peers, scenario, plan) {
    const match = await peers.start(withOneReplica(scenario));
    const [authority, replica] = match.players;
    for (const writer of match.players) {
      await writer.call('watchHeads', { ...plan, heldFileHash: 0n, heldMasks: [] });
    }
    await match.finish();
    // Heads are only expected to agree where the worlds do.
    return (
      match.firstViolation() ??
      firstDifference(
        (await authority.call('offeredHeads')) as OfferedHead[],
        (await replica.call('offeredHeads')) as OfferedHead[],
      )
    );
  },
};

const textOf = (value: unknown) =>
  JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? `${part}n` : part));

function firstDifference(authority: OfferedHead[], replica: OfferedHead[]): Violation | undefined {
  const bySeq = new Map(authority.map(({ head }) => [head.seq, head]));
  for (const { tick, head } of replica) {
    const expected = bySeq.get(head.seq);
    if (!expected) continue;
    const fields = Object.keys(head) as (keyof JoinHead)[];
    const differing = fields.filter((field) => textOf(head[field]) !== textOf(expected[field]));
    if (differing.length > 0) {
      const message =
        `At record ${head.seq}, the authority and the replica would start a joiner's stream with ` +
        `different heads. These fields of the head differ: ${differing.join(', ')}.`;
      return { kind: 'desync', tick, message };
    }
  }
  return undefined;
}
