import { addComponent, addEntity, createWorld, query, removeComponent, removeEntity } from 'bitecs';
import {
  createSnapshotDeserializer,
  createSnapshotSerializer,
  str,
  u32,
} from 'bitecs/serialization';
import * as fc from 'fast-check';
import { defineSubject, fresh, ref } from 'lockcheck';

const SNAPSHOT_BYTES_MAX = 1 << 16;

/** Hungry sheep queue at a trough that feeds one a tick: the first that the query gives. */
export function herdOf(name: string, sortsQueue: boolean) {
  return defineSubject({
    name,
    ticks: 60,
    commands: {
      buy: fc.record({ id: fresh('sheep') }),
      starve: fc.record({ id: ref('sheep'), meals: fc.integer({ min: 1, max: 50 }) }),
      sell: fc.record({ id: ref('sheep') }),
    },
    create() {
      const Sheep = { id: str([]), hunger: u32([]) };
      const Hungry = {};
      const components = [Sheep, Hungry];
      let world = createWorld();
      const flock = () => Array.from(query(world, [Sheep]));

      return {
        apply({ type, args }) {
          const sheep = flock().find((entity) => Sheep.id[entity] === args.id);
          if (sheep === undefined) {
            if (type !== 'buy') return;
            const lamb = addEntity(world);
            addComponent(world, lamb, Sheep);
            Sheep.id[lamb] = args.id;
            Sheep.hunger[lamb] = 0;
          } else if (type === 'starve') {
            addComponent(world, sheep, Hungry);
            Sheep.hunger[sheep] += args.meals;
          } else if (type === 'sell') {
            removeEntity(world, sheep);
          }
        },
        step() {
          const queue = Array.from(query(world, [Sheep, Hungry]));
          // The remedy. Entity numbers will not do, since a restore deals them anew.
          if (sortsQueue) queue.sort((a, b) => (Sheep.id[a] < Sheep.id[b] ? -1 : 1));
          const [first] = queue;
          if (first !== undefined && --Sheep.hunger[first] === 0) {
            removeComponent(world, first, Hungry);
          }
        },
        state: () => ({
          hunger: new Map(flock().map((entity) => [Sheep.id[entity], Sheep.hunger[entity]])),
        }),
        snapshot: () =>
          createSnapshotSerializer(world, components, new ArrayBuffer(SNAPSHOT_BYTES_MAX))(),
        restore(saved: ArrayBuffer) {
          world = createWorld();
          createSnapshotDeserializer(world, components)(saved);
        },
      };
    },
  });
}

export default herdOf('bitecs', false);
