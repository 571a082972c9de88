import { RUNTIME_LINK, type RuntimeLink, type SourcePlace } from '../../../contract/driver-link.js';
import type { Peer } from '../../../contract/simulation.js';
import { effectiveSettings, settingsForBatch } from '../../../differences/table.js';

/** A peer as the runtime would make it, which keeps what the driver tells it. */
export function linkedPeer(differences: string[], members: Partial<Peer> = {}) {
  const uses: ({ difference: string } & Partial<SourcePlace>)[] = [];
  const limits = new Map<string, readonly string[]>();
  const link: RuntimeLink = {
    differences,
    settings: effectiveSettings(differences, settingsForBatch(0)),
    tracesCallSites: true,
    tick: () => 1,
    noteUse: (difference, _builtIn, place) => void uses.push({ difference, ...place }),
    noteLimit: (reason, unreached) => void limits.set(reason, unreached),
    noteLine() {},
    waitFor: (work) => work,
  };
  const peer = { seed: 0, index: 0, watchesMarks: false, ...members, [RUNTIME_LINK]: () => link };
  return { peer: peer as unknown as Peer, uses, limits };
}
