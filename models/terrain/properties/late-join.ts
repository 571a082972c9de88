import * as fc from 'fast-check';
import type { Property } from '../../../harness/contract/index.js';
import { type ArgsOf, commands } from '../session/commands.js';
import { compareReplicas } from './compare-replicas.js';
import { withoutJoins } from './without-joins.js';

/** A joiner, with limits and pages of its own, ends like a replica that was there from the start. */
export const lateJoin: Property<{ tick: number; joiner: ArgsOf<'join'> }> = {
  name: 'late-join',
  plan: ({ ticks }) =>
    fc.record({ tick: fc.integer({ min: 1, max: Math.max(1, ticks) }), joiner: commands.join }),
  check(peers, scenario, plan) {
    const session = withoutJoins(scenario);
    const join = { tick: Math.min(plan.tick, scenario.ticks), type: 'join', args: plan.joiner };
    const joined = [...session.commands, join].sort((a, b) => a.tick - b.tick);
    return compareReplicas(peers, session, { ...session, commands: joined });
  },
};
