import * as fc from 'fast-check';
import type { Property } from '../../../harness/subject/index.js';
import { type ArgsOf, commands } from '../session/commands.js';
import { compareReplicas } from './compare-replicas.js';

/**
 * A joiner, with limits and pages of its own, ends like a replica that was there from the start.
 * Resets are left out, since every replica has to join after one.
 */
export const lateJoin: Property<{ tick: number; joiner: ArgsOf<'join'> }> = {
  name: 'late-join',
  plan: ({ ticks }) =>
    fc.record({ tick: fc.integer({ min: 1, max: Math.max(1, ticks) }), joiner: commands.join }),
  check(peers, scenario, plan) {
    const session = scenario.commands.filter(({ type }) => type !== 'join' && type !== 'reset');
    const join = { tick: Math.min(plan.tick, scenario.ticks), type: 'join', args: plan.joiner };
    return compareReplicas(
      peers,
      { ...scenario, commands: session },
      { ...scenario, commands: [...session, join].sort((a, b) => a.tick - b.tick) },
    );
  },
};
