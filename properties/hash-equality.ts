// Covers: on every tick, or at every shared position, both peers have equal state and equal hashes.
// Does not cover: snapshots, faults, or whether the hash would notice a difference.

import * as fc from 'fast-check';
import type { Peers, Property, Violation } from '../harness/contract/property.js';
import { PLAIN_PROPERTY } from '../harness/contract/property.js';
import type { Scenario } from '../harness/contract/scenario.js';

/** Plays the scenario on both peers with no snapshot and no fault. */
export async function playPlainly(
  peers: Peers,
  scenario: Scenario,
): Promise<Violation | undefined> {
  const match = await peers.start(scenario);
  try {
    await match.finish();
  } catch (error) {
    // A throw that follows a desync is a symptom of it.
    const cause = match.firstViolation();
    if (cause) return cause;
    throw error;
  }
  return match.firstViolation();
}

export const hashEquality: Property<undefined> = {
  name: PLAIN_PROPERTY,
  plan: fc.constant(undefined),
  check: playPlainly,
};
