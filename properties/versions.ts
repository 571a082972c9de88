// The properties of `--against`, whose first peer plays the earlier version.
// Cover: both versions play alike, and today's plays on from the earlier one's snapshots.
// Do not cover: whether either version is deterministic, or what only one of them has.
import * as fc from 'fast-check';
import { OLD_SAVES_LOAD, type Property, SAME_AS_BEFORE } from '../harness/contract/property.js';
import { hasRoles } from '../harness/contract/simulation.js';
import { hashEquality } from './hash-equality.js';
import { snapshotTicks } from './snapshot-round-trip.js';

const oldSavesLoad: Property<{ tick: number }> = {
  name: OLD_SAVES_LOAD,
  plan: (scenario) => fc.record({ tick: snapshotTicks(scenario) }),
  // A peer with a role cannot play on from another's snapshot.
  needs: (has) => (hasRoles({ has }) ? ['a game without send'] : ['snapshot', 'restore']),
  async check(peers, scenario, { tick }) {
    const [earlier, today] = (await peers.start(scenario)).players;
    await earlier.advanceTo(tick);
    const snapshot = await earlier.snapshot();
    await earlier.advanceTo(scenario.ticks);
    const unbroken = [...earlier.observations];
    const known = today.observations.length;
    await today.restore(snapshot, tick);
    const departure =
      peers.compare(unbroken[tick], today.latest) ?? (await today.follow(unbroken, scenario.ticks));
    if (departure === undefined) return undefined;

    // What the earlier version loses itself is no change, but a failure of snapshot-round-trip.
    await earlier.restart('same');
    await earlier.restore(snapshot, tick);
    const restored = earlier.observations.length - 1;
    await today.advanceTo(scenario.ticks);
    await earlier.advanceTo(scenario.ticks);
    const [own, other] = [earlier.observations.slice(restored), today.observations.slice(known)];
    return peers.firstDeparture(own, other) && departure;
  },
};

export const versionProperties: Property[] = [
  { ...hashEquality, name: SAME_AS_BEFORE },
  oldSavesLoad,
];
