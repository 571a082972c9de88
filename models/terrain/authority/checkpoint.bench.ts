import { bench, describe } from 'vitest';
import { step } from '../testing/edits.js';
import { Pair } from '../testing/pair.js';

// A small stroke, so that the brush's own cost does not hide the checkpoint's.
const DAB = { xMm: 8000, yMm: 8000, radiusMm: 1500 };

describe('one stroke over four tiles, then a checkpoint, written and checked', () => {
  for (const edge of [8, 32]) {
    const pair = new Pair(0, { tilesX: edge, tilesY: edge, cellSizeMm: 1000 });
    const { authority, replica } = pair;
    let isRaised = false;
    bench(
      `${edge * edge} tiles`,
      () => {
        isRaised = !isRaised;
        const dab = step({ ...DAB, brush: isRaised ? 'raise' : 'lower' });
        pair.play(dab, { kind: 'strokeEnd', author: 0, stroke: 0 }, 'checkpoint');
        authority.history.releaseUpTo(replica.appliedSeq);
        for (const { world } of [authority, replica]) world.data.journal.length = 0;
      },
      { time: 2000, warmupTime: 500 },
    );
  }
});
