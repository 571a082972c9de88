import type { Violation } from '../contract/property.js';
import type { Sighting } from '../runtime/protocol.js';
import type { Tally } from './tally.js';

export function sameHash(first: Pick<Sighting, 'hash'>, second: Pick<Sighting, 'hash'>): boolean {
  return first.hash === second.hash || Object.is(first.hash, second.hash);
}

/** A violation if the two differ in state or hash. */
export function compare(first: Sighting, second: Sighting, tally: Tally): Violation | undefined {
  if (!(first.empty && second.empty)) tally.ticksCompared++;
  const tick = Math.max(first.tick, second.tick);
  const samplesDiffer = (first.sample ?? second.sample) !== (second.sample ?? first.sample);
  if (first.digest !== second.digest || samplesDiffer) {
    return { kind: 'desync', tick, between: [first, second] };
  }
  if (!sameHash(first, second)) return { kind: 'hash-only', tick, between: [first, second] };
  if (first.hiddenFloats !== second.hiddenFloats) tally.reached('hidden-float-bits-differed');
  if (first.hiddenDoubles !== second.hiddenDoubles) tally.reached('hidden-double-bits-differed');
  return undefined;
}
