// Covers: the hash sees a fault by the next checkpoint, and repair brings the peer back for good.
// Does not cover: faults that leave no difference, or none outside `unhashed`. Those are counted.

import * as fc from 'fast-check';
import type {
  Match,
  PeerIndex,
  Peers,
  Player,
  Property,
  Violation,
} from '../harness/contract/property.js';
import type { Scenario } from '../harness/contract/scenario.js';
import { faultTicksOf } from '../harness/contract/scenario.js';
import { hasRoles } from '../harness/contract/simulation.js';
import { pairsOf, sameHash } from '../harness/play/compare.js';
import { isRead } from '../harness/runtime/protocol.js';

const TARGETED_REPAIR = ['repairRequest', 'repairResponse', 'applyRepair'];
const SNAPSHOTS = ['snapshot', 'restore'];

const canRepair = (peers: Pick<Peers, 'has'>) =>
  [TARGETED_REPAIR, SNAPSHOTS].some((methods) => methods.every((method) => peers.has(method)));
const latestOf = ({ players }: Match) => [players[0].latest, players[1].latest] as const;

/** The two peers' observations from a tick on, which both have played without a break since. */
function pairsFrom({ players }: Match, tick: number) {
  const [first, second] = players.map((player) =>
    player.observations.slice(tick - player.tick - 1),
  );
  return [...pairsOf(first, second)];
}

async function repair(peers: Peers, faulty: Player, healthy: Player): Promise<void> {
  if (!TARGETED_REPAIR.every((method) => peers.has(method))) {
    return faulty.restore(await healthy.snapshot(), healthy.tick);
  }
  const request = await faulty.call('repairRequest');
  await faulty.call('applyRepair', await healthy.call('repairResponse', request));
  await faulty.observe();
}

/** The hashes agree at the checkpoint: the fault did nothing, or the hash cannot see what it did. */
async function checkUnnoticed(peers: Peers, match: Match, scenario: Scenario, faultTick: number) {
  const between = latestOf(match);
  if (!peers.compare(...between)) return void peers.recordFault({ outcome: 'ineffective' });
  const { tick } = between[0];
  const { hashed, unhashed } = await peers.differingPaths(match);
  if (hashed.length > 0) return { kind: 'blind-spot', tick, between } satisfies Violation;

  await match.advanceTo(scenario.ticks);
  const noticed = pairsFrom(match, tick).find((pair) => !sameHash(...pair));
  const ticksUntilNoticed = noticed && noticed[0].tick - faultTick;
  return void peers.recordFault({ outcome: 'blind-spot', patterns: unhashed, ticksUntilNoticed });
}

async function checkRepairByHarness(peers: Peers, scenario: Scenario, faultyPeer: PeerIndex) {
  const faultTick = Math.max(...faultTicksOf(scenario));
  if (faultTick < 0) return undefined;
  const interval = peers.checkpointTicks;
  const checkpoint = Math.min(Math.ceil(faultTick / interval) * interval, scenario.ticks);
  const match = await peers.start(scenario, { faultyPeer });
  await match.advanceTo(checkpoint);
  if (sameHash(...latestOf(match))) return checkUnnoticed(peers, match, scenario, faultTick);
  if (!canRepair(peers)) return void peers.recordFault({ outcome: 'noticed' });

  const [faulty, healthy] = [match.players[faultyPeer], match.players[1 - faultyPeer]];
  let repairTick = checkpoint;
  await repair(peers, faulty, healthy);
  await match.advanceTo(checkpoint + interval);
  // A game would notice again at the next checkpoint, and repair again.
  if (!sameHash(...latestOf(match))) {
    repairTick += interval;
    await repair(peers, faulty, healthy);
  }
  const deadlineTick = checkpoint + 2 * interval;
  // Even a dear state is read where a stretch ends.
  await match.advanceTo(deadlineTick);
  await match.advanceTo(scenario.ticks);

  // The tick on which the lasting difference began says more than the deadline would.
  let onset: Violation | undefined;
  for (const pair of pairsFrom(match, repairTick)) {
    const violation = peers.compare(...pair);
    if (!violation && !pair.every(isRead)) continue;
    onset = violation && (onset ?? violation);
    if (onset && pair[0].tick >= deadlineTick) {
      return { ...onset, kind: 'no-convergence' } satisfies Violation;
    }
  }
  return void peers.recordFault({ outcome: 'repaired' });
}

/** Peers with a protocol of their own detect and repair by themselves. Only the end is judged. */
async function checkRepairByProtocol(peers: Peers, scenario: Scenario) {
  const match = await peers.start(scenario, { faultyPeer: 1 });
  await match.finish();
  const tookEffect = match.firstViolation() !== undefined;
  const remaining = match.lastingViolation();
  if (remaining) return { ...remaining, kind: 'no-convergence' } satisfies Violation;
  return void peers.recordFault({ outcome: tookEffect ? 'repaired' : 'ineffective' });
}

export const repairConvergence: Property<{ faultyPeer: PeerIndex }> = {
  name: 'repair-convergence',
  plan: fc.record({ faultyPeer: fc.constantFrom<PeerIndex>(1, 0) }),
  injectsFaults: true,
  needs(has) {
    if (hasRoles({ has })) return ['injectFault'];
    if (TARGETED_REPAIR.some(has)) return TARGETED_REPAIR;
    // Finding out that a hash misses a fault needs no repair.
    return has('hash') ? [] : SNAPSHOTS;
  },
  async check(peers, scenario, { faultyPeer }) {
    // A repair would wipe out a divergence that the fault did not cause.
    const divergence = await (await peers.start(scenario)).check();
    if (divergence) return divergence;
    if (hasRoles(peers)) return checkRepairByProtocol(peers, scenario);
    return checkRepairByHarness(peers, scenario, faultyPeer);
  },
};
