import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { check } from '../cli/library.js';
import { Project } from '../cli/testing/project.js';

const fixture = (name) =>
  JSON.stringify(fileURLToPath(new URL(`fixtures/${name}`, import.meta.url)));
const OPTIONS = { seed: 1, runs: 12, workers: 1, corpus: false };

test('a native program plays a session, and is stuck if it forgets who reconnects', async () => {
  const play = (isForgetful) => {
    const source = `import * as fc from 'fast-check';
      import { nativeSimulation } from 'lockcheck/native';
      export default {
        name: 'tally',
        session: { peers: [2, 3], server: true, network: ['delay', 'disconnect', 'restart'], settleTicks: 40 },
        setup: fc.constant(${isForgetful}),
        commands: { add: fc.integer({ min: 1, max: 9 }) },
        ticks: 40,
        create: (peer) => nativeSimulation(peer, { program: { compiler: 'g++', sources: [${fixture('tally.cpp')}] } }),
      };`;
    const differences = isForgetful
      ? ['disconnect']
      : ['delay', 'disconnect', 'restart', 'memory', 'clock'];
    return check(new Project().write('tally.js', source), { ...OPTIONS, differences });
  };
  expect((await play(false)).verdict).toBe('pass');
  expect((await play(true)).failures).toMatchObject([
    { kind: 'stuck', peers: 2, network: 1, differences: ['disconnect'] },
  ]);
});

test('every second peer of a session runs on the other engine', async () => {
  const play = (rule) => {
    const source = `import { turns } from ${fixture('turns.js')};
      export default turns({ peers: [3, 3], rule(world) { ${rule} } });`;
    return check(new Project().write('game.js', source), { ...OPTIONS, runs: 6, engine: 'bun' });
  };
  expect((await play('')).verdict).toBe('pass');
  expect((await play('world.extra = typeof Bun')).failures).toMatchObject([
    { path: 'extra', engine: { needed: 'bun' } },
  ]);
});
