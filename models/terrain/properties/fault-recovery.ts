import * as fc from 'fast-check';
import type {
  Match,
  Peers,
  Property,
  Scenario,
  Violation,
} from '../../../harness/contract/index.js';
import type { TerrainFault } from '../session/faults.js';
import { describeRecovery, type Recovery } from '../session/incident.js';
import type { TimedIncident } from '../session/replica-role.js';
import { faultAimedAt, type TimedFault } from './fault-aimed-at.js';
import { RIGHT_RECOVERIES } from './right-recoveries.js';
import { withOneReplica } from './with-one-replica.js';
import { withoutJoins } from './without-joins.js';

/**
 * Each fault, injected alone, is met with the recovery that it calls for and no other, in time,
 * and the peers are equal from then on. Faults that pile up are left to `repair-convergence`.
 */
export const faultRecovery: Property<{ faults: TimedFault[]; skipsJoins?: boolean }> = {
  name: 'fault-recovery',
  plan: (scenario) =>
    fc.record({
      faults: fc.array(faultAimedAt(scenario), { minLength: 1, maxLength: 3 }),
      // A join often wipes a fault out before it shows, so most sessions are played without.
      skipsJoins: fc.constantFrom(false, true, true),
    }),
  async check(peers, generated, plan) {
    const scenario = withOneReplica(plan.skipsJoins ? withoutJoins(generated) : generated);
    for (const fault of plan.faults) {
      const faults = [{ ...fault, tick: Math.min(fault.tick, scenario.ticks) }];
      const match = await peers.start({ ...scenario, faults }, { faultyPeer: 1 });
      await match.finish();
      const violation = await judge(peers, scenario, match, fault.type);
      if (violation) return violation;
    }
    return undefined;
  },
};

async function judge(
  peers: Peers,
  scenario: Scenario,
  match: Match,
  fault: TerrainFault['type'],
): Promise<Violation | undefined> {
  const { courses, checkpointsMax } = RIGHT_RECOVERIES[fault];
  const incidents = (await match.players[1].call('incidents')) as TimedIncident[];
  const recoveries = incidents.filter((incident) => incident.kind === 'recovered');
  const course = recoveries.map(({ recovery }) => recovery);
  const last = recoveries.at(-1);
  const deadline = checksAfterStrike(incidents).at(checkpointsMax);

  // No recovery at all is right if an edit or a join wiped the damage out. Equality will tell.
  if (last) {
    const hasReset = scenario.commands.some(({ type }) => type === 'reset');
    const inWords = (steps: Recovery[]) => steps.map(describeRecovery).join(' and then ');
    const taken = `After the injected fault ${fault}, the replica recovered by ${inWords(course)}.`;
    const failure = { kind: 'no-convergence', tick: last.tick } as const;
    if (!courses.some((right) => follows(course, right, hasReset))) {
      const rightOnes = courses.map(inWords).join(', or by ');
      return { ...failure, message: `${taken}\nIt should have recovered by just ${rightOnes}.` };
    }
    if (deadline && incidents.indexOf(last) > incidents.indexOf(deadline)) {
      const due = `It was due by tick ${deadline.tick}, and took until tick ${last.tick}.`;
      return { ...failure, message: `${taken}\n${due}` };
    }
  }
  return inequalityFrom(peers, match, deadline?.tick ?? match.players[1].tick);
}

function checksAfterStrike(incidents: TimedIncident[]): TimedIncident[] {
  let struckSeq = Number.POSITIVE_INFINITY;
  return incidents.filter((incident) => {
    if (incident.kind === 'struck') struckSeq = Math.min(struckSeq, incident.seq);
    return incident.kind === 'checked' && incident.seq >= struckSeq;
  });
}

/** A reset discards the authority's checkpoints, so after one any repair may be unavailable. */
function follows(course: Recovery[], right: Recovery[], hasReset: boolean): boolean {
  if (hasReset && course.at(-1) === 'rejoin:repair-unavailable') {
    return [...course.slice(0, -1), 'repair'].every((step, index) => step === right[index]);
  }
  return course.join() === right.join();
}

function inequalityFrom(peers: Peers, { players }: Match, fromTick: number): Violation | undefined {
  const [authority, replica] = players;
  const byPosition = new Map(authority.observations.map((seen) => [seen.position, seen]));
  for (const seen of replica.observations) {
    const expected = seen.tick >= fromTick && byPosition.get(seen.position);
    const violation = expected && peers.compare(expected, seen);
    if (violation) return { ...violation, kind: 'no-convergence' };
  }
  if (replica.latest.position === authority.latest.position) return undefined;
  const positions = `record ${replica.latest.position}, and the authority at ${authority.latest.position}`;
  const message = `The replica never caught up: it ends at ${positions}.`;
  return { kind: 'no-convergence', tick: replica.tick, message };
}
