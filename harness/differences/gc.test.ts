import { expect, test } from 'vitest';
import { EventLoop } from './event-loop.js';
import { gc } from './gc.js';
import { nodeHost } from './node-host.js';

const node = nodeHost();
const hooks = gc.install({
  differs: true,
  isOn: () => true,
  moment: { seed: 1 },
  loop: new EventLoop(node),
  note() {},
  node,
});

test('a game that frees everything by hand is spared collections, until it forgets to', async () => {
  const finalized = [];
  const registry = new FinalizationRegistry((name) => finalized.push(name));
  let collections = 0;
  for (let match = 0; match < 20; match++) {
    const world = {};
    registry.register(world, 'world', world);
    const collect = hooks.beforeTick(2);
    if (collect) collections++;
    await collect?.();
    expect([registry.unregister(world), registry.unregister(world)]).toEqual([true, false]);
  }
  expect(collections).toBe(16);

  const world = {};
  registry.register(world, 'world', world);
  registry.register({}, 'forgotten');
  await hooks.beforeTick(2)();
  expect([finalized, registry.unregister(world)]).toEqual([['forgotten'], true]);
});

test('a registry still refuses what the language refuses', () => {
  const [registry, target] = [new FinalizationRegistry(() => {}), {}];
  for (const args of [[1], [target, target], [target, 0, 'token'], [Symbol.for('shared')]]) {
    expect(() => registry.register(...args)).toThrow(TypeError);
  }
  expect(() => registry.unregister(1)).toThrow(TypeError);
});
