import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import createWabt from 'wabt';
import * as ecs from './index.js';
import { KERNELS_WASM } from './kernels.js';

test('the embedded kernels are their source, assembled', async () => {
  const source = readFileSync(new URL('kernels.wat', import.meta.url), 'utf8');
  const { buffer } = (await createWabt()).parseWat('kernels.wat', source).toBinary({});
  expect(KERNELS_WASM).toBe(Buffer.from(buffer).toString('base64'));
});

test('in any mix of widths, the hash folds the floats and doubles and leaves the integers alone', () => {
  // As the bits of a float or the high word of a double: zeros, subnormals, normals and NaNs.
  const word = fc.constantFrom(
    0,
    1,
    1 << 31,
    0x000fffff,
    0x00100000,
    0x007fffff,
    0x00800000,
    0x7f800000,
    0x7ff00000,
    -1,
  );
  const field = fc.tuple(fc.constantFrom(ecs.int, ecs.float, ecs.double), word, word);
  const smallestNormal = { float: 2 ** -126, double: 2 ** -1022 };
  const property = fc.property(fc.array(field, { minLength: 1 }), (given) => {
    const fields = Object.fromEntries(given.map(([type], at) => [`F${at}`, type]));
    const FRow = ecs.defineFragment('FRow', { fields });
    const ants = ecs.defineKind({ name: 'ants', fragments: [FRow] });
    const world = new ecs.World(ecs.createRegistry({ kinds: [ants] }), { seed: 1 });
    const all = [world.spawn(ants), world.spawn(ants)];
    const placed = world.registry.layoutOf(ants).fragments[0].fields;
    for (const ant of all) {
      for (const [at, { word, type }] of placed.entries())
        ant.i32.set(given[at].slice(1, 1 + type.words), word);
    }
    const folded = ecs.hashWorld(world, ecs.FULL_PROFILE);
    for (const ant of all) {
      for (const { name, word, type } of placed) {
        const value = ant.FRow[name];
        if (Math.abs(value) < smallestNormal[type.name]) ant.FRow[name] = 0;
        if (Number.isNaN(value))
          ant.i32.set(type.words === 1 ? [0x7fc00000] : [0, 0x7ff80000], word);
      }
    }
    expect(folded).toBe(ecs.hashWorld(world, ecs.FULL_PROFILE, () => {}));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
