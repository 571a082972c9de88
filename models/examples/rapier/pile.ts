import RAPIER from '@dimforge/rapier2d-compat';
import * as fc from 'fast-check';
import { defineSubject, fresh, ref } from 'lockcheck';

await RAPIER.init();

const tenths = (limit: number) => fc.integer({ min: -limit * 10, max: limit * 10 });

/** Boxes and balls that fall on a stack of `boxCount` boxes. */
export function pileOf(boxCount: number) {
  const boxes = Array.from({ length: boxCount }, (_, index) => `box${index}`);
  return defineSubject({
    name: 'rapier',
    ticks: 120,
    labels: { body: boxes },
    commands: {
      drop: fc.record({ id: fresh('body'), x: tenths(3), round: fc.boolean() }),
      push: fc.record({ id: ref('body'), x: tenths(5), y: tenths(5) }),
      remove: fc.record({ id: ref('body') }),
    },
    create() {
      let world = new RAPIER.World({ x: 0, y: -10 });
      let handles = new Map<string, number>();
      const add = (id: string, x: number, y: number, round: boolean) => {
        const body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(x, y));
        const shape = round ? RAPIER.ColliderDesc.ball(0.5) : RAPIER.ColliderDesc.cuboid(0.5, 0.5);
        world.createCollider(shape, body);
        handles.set(id, body.handle);
      };
      world.createCollider(RAPIER.ColliderDesc.cuboid(50, 1).setTranslation(0, -1));
      for (const [index, id] of boxes.entries()) {
        const row = Math.floor(index / 5);
        add(id, (index % 5) * 1.2 - 2.4 + (row % 2) * 0.3, 0.5 + row, false);
      }

      return {
        apply({ type, args }) {
          const handle = handles.get(args.id);
          if (handle === undefined) {
            if (type === 'drop') add(args.id, args.x / 10, 4, args.round);
          } else if (type === 'push') {
            world.getRigidBody(handle).applyImpulse({ x: args.x / 10, y: args.y / 10 }, true);
          } else if (type === 'remove') {
            world.removeRigidBody(world.getRigidBody(handle));
            handles.delete(args.id);
          }
        },
        step: () => world.step(),
        state() {
          const bodies = [...handles].map(([id, handle]) => {
            const body = world.getRigidBody(handle);
            const [position, velocity] = [body.translation(), body.linvel()];
            return [id, { position, angle: body.rotation(), velocity, spin: body.angvel() }];
          });
          return { bodies: Object.fromEntries(bodies) };
        },
        snapshot: () => ({ bytes: world.takeSnapshot(), handles }),
        restore(saved: { bytes: Uint8Array; handles: typeof handles }) {
          world.free();
          world = RAPIER.World.restoreSnapshot(saved.bytes);
          handles = saved.handles;
        },
        dispose: () => world.free(),
      };
    },
  });
}

export default pileOf(10);
