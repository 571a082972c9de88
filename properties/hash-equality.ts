// Covers: on every tick, or at every shared position, all peers have equal state and equal hashes.
// Does not cover: snapshots, faults, or whether the hash would notice a difference.

import * as fc from 'fast-check';
import { PLAIN_PROPERTY, type Property } from '../harness/contract/property.js';

export const hashEquality: Property<undefined> = {
  name: PLAIN_PROPERTY,
  plan: fc.constant(undefined),
  check: async (peers, scenario) => (await peers.start(scenario)).check(),
};
