import type { Phase } from '../runtime/protocol.js';
import type { SightingPair } from './symptom.js';

const digestAt = (phases: Phase[], order: number) =>
  phases.findLast((phase) => phase.order <= order)?.digest;

/**
 * The phase after which the two first differed for good. A difference that the tick itself wipes
 * out again, such as scratch state, is not the cause.
 */
export function culpritPhase(pair: SightingPair): Phase | undefined {
  const [first, second] = pair.map(({ capture }) => capture?.phases ?? []);
  if (pair[0].tick !== pair[1].tick) {
    // Peers at one position on different ticks have no phases in common.
    const later = pair[0].tick > pair[1].tick ? first : second;
    return later.findLast((phase, index) => index > 0 && phase.digest !== later[index - 1].digest);
  }
  let culprit: Phase | undefined;
  for (const phase of [...second, ...first].sort((a, b) => a.order - b.order)) {
    const digests = [digestAt(first, phase.order), digestAt(second, phase.order)];
    if (digests.includes(undefined)) continue;
    culprit = digests[0] === digests[1] ? undefined : (culprit ?? phase);
  }
  return culprit;
}
