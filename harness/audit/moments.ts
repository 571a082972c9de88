import type { Scenario } from '../contract/scenario.js';

/** A live world, in which fields can be changed. Fields are indexes into the registry's. */
export interface Moment {
  scenario: Scenario;
  tick: number;
  /** The fields that some entity has. */
  live: number[];
  /** The fields that leave their default at some time in this scenario. */
  used: Set<number>;
}

/** Takes the moment with the highest score out of the set, unless none is above 0. */
export function takeBest(moments: Set<Moment>, scoreOf: (moment: Moment) => number) {
  let best: Moment | undefined;
  let bestScore = 0;
  for (const moment of moments) {
    const score = scoreOf(moment);
    if (score > bestScore) [best, bestScore] = [moment, score];
  }
  if (best) moments.delete(best);
  return best;
}

/** Deals out the fields among a few moments at which they are live. */
export function dealFields(moments: readonly Moment[], fields: Iterable<number>) {
  const [untried, wanted] = [new Set(moments), new Set(fields)];
  const wantedAt = ({ live }: Moment) => live.filter((field) => wanted.has(field));
  const hands: { moment: Moment; fields: number[] }[] = [];
  for (;;) {
    const moment = takeBest(untried, (one) => wantedAt(one).length);
    if (!moment) return hands;
    hands.push({ moment, fields: wantedAt(moment) });
    for (const field of moment.live) wanted.delete(field);
  }
}
