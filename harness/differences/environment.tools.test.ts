import { describe, expect, it } from 'vitest';
import { describeShims, runSamples } from './testing/describe-shims.js';

const plain = await runSamples();
const shimmed = await runSamples({ differences: ['libm'] });

describe.each(['bun', 'node24'])('on %s', (engine) => {
  describeShims(engine);

  // The rest are rounded results that happen to look exact.
  it('differs from this engine almost only where libm does', async () => {
    const { maths } = await runSamples({}, engine);
    const differing = [...maths.keys()].filter((at) => maths[at] !== plain.maths[at]);
    const missed = differing.filter((at) => shimmed.maths[at] === plain.maths[at]);
    expect(missed.length).toBeLessThanOrEqual(differing.length / 50);
  });
});
