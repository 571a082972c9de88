// Tells lockcheck which commands players can send, and how to drive the game.
import * as fc from 'fast-check';
import { defineSubject, fresh, ref } from 'lockcheck';
import { attack, createWorld, move, spawn, step, type World } from './game.js';

const place = fc.integer({ min: -50, max: 50 });

export default defineSubject({
  name: 'game',
  commands: {
    // `fresh` makes a new label, such as "unit#3", and `ref` names one that was made earlier.
    spawn: fc.record({ id: fresh('unit'), x: place }),
    move: fc.record({ id: ref('unit'), goal: place }),
    attack: fc.record({ id: ref('unit') }),
  },
  create(peer) {
    let world = createWorld(peer.seed);
    return {
      apply({ type, args }) {
        if (type === 'spawn') spawn(world, args.id, args.x);
        if (type === 'move') move(world, args.id, args.goal);
        if (type === 'attack') attack(world, args.id);
      },
      step: () => step(world),
      // All that peers must agree on.
      state: () => world,
      // Without these two, only hash-equality is checked.
      snapshot: () => world,
      restore(saved: World) {
        world = saved;
      },
    };
  },
});
