import * as fc from 'fast-check';
import type { Property } from '../../../harness/contract/index.js';
import { pace, pageTiles, type Setup } from '../session/setup.js';
import { compareReplicas } from './compare-replicas.js';

interface Schedule {
  recordsPerTick: number;
  pageDelayTicks: number;
  pageTiles: number;
  delays: number[];
}

const AT_ONCE: Schedule = { recordsPerTick: 1000, pageDelayTicks: 0, pageTiles: 0, delays: [] };

/**
 * A replica that gets its records late, in other batches and on paged ground, ends like one that
 * applies each at once. Journals are not compared: how often a run publishes depends on batching.
 */
export const scheduleIndependence: Property<Schedule> = {
  name: 'schedule-independence',
  plan: fc.record({ ...pace, pageTiles, delays: fc.array(fc.nat(12), { maxLength: 6 }) }),
  check(peers, scenario, plan) {
    const setup = scenario.setup as Setup;
    const under = ({ delays, ...local }: Schedule) => ({
      ...scenario,
      delays,
      setup: { ...setup, replica: { ...setup.replica, ...local } },
      commands: scenario.commands.filter(({ type }) => type !== 'pace' && type !== 'join'),
    });
    return compareReplicas(peers, under(AT_ONCE), under(plan));
  },
};
