import type { Comparison } from '../../../scripts/bench/comparison.js';
import { medianMs } from '../../../scripts/bench/median-ms.js';
import { step } from '../testing/edits.js';
import { Pair } from '../testing/pair.js';

// A small stroke, so that the brush's own cost does not hide the checkpoint's.
const DAB = { xMm: 8000, yMm: 8000, radiusMm: 1500 };

/** One stroke over four tiles, then a checkpoint, written and checked. */
function strokeOn(edgeTiles: number) {
  const pair = new Pair(0, { tilesX: edgeTiles, tilesY: edgeTiles, cellSizeMm: 1000 });
  const { authority, replica } = pair;
  let isRaised = false;
  const run = () => {
    isRaised = !isRaised;
    const dab = step({ ...DAB, brush: isRaised ? 'raise' : 'lower' });
    pair.play(dab, { kind: 'strokeEnd', author: 0, stroke: 0 }, 'checkpoint');
    authority.history.releaseUpTo(replica.appliedSeq);
    for (const { world } of [authority, replica]) world.data.journal.length = 0;
  };
  return { repeats: 500, run };
}

export function measure(): Comparison[] {
  const { smallMs, largeMs } = medianMs(11, { smallMs: strokeOn(8), largeMs: strokeOn(32) });
  return [
    {
      work: 'A terrain checkpoint after one stroke, 1,024 tiles',
      against: '64 tiles',
      unit: 'ms',
      measured: largeMs,
      baseline: smallMs,
      atMost: 2,
    },
  ];
}
