import * as fc from 'fast-check';
import { defineSubject } from 'lockcheck';
import { type Body, Box, Serializer, World } from 'planck';

const tenths = (limit: number) => fc.integer({ min: -limit * 10, max: limit * 10 });

/** The serializer keeps the order of bodies but not their user data, so they go by index. */
function boxesOf(world: World): Body[] {
  const boxes = [];
  for (let body = world.getBodyList(); body; body = body.getNext()) {
    if (body.isDynamic()) boxes.unshift(body);
  }
  return boxes;
}

/** Boxes that fall on a floor. */
export default defineSubject({
  name: 'planck',
  ticks: 120,
  commands: {
    drop: fc.record({ x: tenths(3), angle: tenths(3) }),
    push: fc.record({ index: fc.nat(20), x: tenths(5), y: tenths(5) }),
  },
  create() {
    let world = new World({ gravity: { x: 0, y: -10 } });
    world.createBody({ position: { x: 0, y: -1 } }).createFixture(new Box(50, 1));

    return {
      apply({ type, args }) {
        if (type === 'drop') {
          world
            .createDynamicBody({ position: { x: args.x / 10, y: 1 }, angle: args.angle / 10 })
            .createFixture(new Box(0.5, 0.5), { density: 1, friction: 0.5 });
        } else {
          const boxes = boxesOf(world);
          const box = boxes[args.index % boxes.length];
          box?.applyLinearImpulse({ x: args.x / 10, y: args.y / 10 }, box.getPosition(), true);
        }
      },
      step: () => world.step(1 / 60),
      state: () => ({
        boxes: boxesOf(world).map((box) => ({
          position: box.getPosition(),
          angle: box.getAngle(),
          velocity: box.getLinearVelocity(),
          spin: box.getAngularVelocity(),
        })),
      }),
      snapshot: () => Serializer.toJson(world),
      restore(saved: object[]) {
        world = Serializer.fromJson(saved);
      },
    };
  },
});
