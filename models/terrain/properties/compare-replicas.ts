import type { Peers, Scenario, Violation } from '../../../harness/contract/index.js';
import { withOneReplica } from './with-one-replica.js';

/** Plays one session in two ways. Each replica must follow its authority, and both end alike. */
export async function compareReplicas(
  peers: Peers,
  reference: Scenario,
  variant: Scenario,
): Promise<Violation | undefined> {
  const ends = [];
  for (const scenario of [reference, variant]) {
    const match = await peers.start(withOneReplica(scenario));
    await match.finish();
    const violation = match.firstViolation();
    if (violation) return violation;
    ends.push(match.players[1].latest);
  }
  return peers.compare(ends[0], ends[1]);
}
