import * as fc from 'fast-check';
import { afterAll, expect, it } from 'vitest';

const { sin, cos, atan2 } = Math;
await import('./software-trigonometry.js');
afterAll(() => Object.assign(Math, { sin, cos, atan2 }));

it("replaces the engine's functions with ones that agree to 13 places", () => {
  const operand = fc.integer({ min: -1e6, max: 1e6 }).map((count) => count / 1e4);
  expect(Math.sin).not.toBe(sin);
  fc.assert(
    fc.property(operand, operand, (y, x) => {
      expect(Math.sin(x)).toBeCloseTo(sin(x), 13);
      expect(Math.cos(x)).toBeCloseTo(cos(x), 13);
      expect(Math.atan2(y, x)).toBeCloseTo(atan2(y, x), 13);
    }),
    {
      seed: 1,
      numRuns: 1000,
      examples: [
        [0, 0],
        [0, -1],
        [1, 0],
        [-1, 0],
      ],
    },
  );
});
