import type { World } from '../../ecs/index.js';
import { FLocating } from '../agents/fragments/body.js';

/** State path → [x, y], for every entity that has a location. */
export function positionsOf(world: World): Record<string, [number, number]> {
  const positions: Record<string, [number, number]> = {};
  for (const layout of world.registry.layouts) {
    const { name, fragments } = layout.kind;
    if (!fragments.some((fragment) => fragment.name === FLocating.name)) continue;
    for (const entity of world.entitiesOf(layout)) {
      const { x, y } = entity.get(FLocating).Location;
      positions[`${name}.${entity.id}`] = [x, y];
    }
  }
  return positions;
}
