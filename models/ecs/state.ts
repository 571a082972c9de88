import type { EntityRecord } from './entity-record.js';
import { hasFragment, isSimulation, type Layout } from './layout.js';
import type { World } from './world.js';

type Tree = Record<string, unknown>;

function describeEntity(entity: EntityRecord, layout: Layout): Tree {
  const state: Tree = {};
  const variants: string[] = [];
  for (const placed of layout.fragments) {
    if (!hasFragment(entity, placed)) continue;
    const { fragment, fields, variantBit } = placed;
    if (variantBit !== 0) variants.push(fragment.name);
    const values: Tree = {};
    for (const field of fields) {
      if (!isSimulation(field)) continue;
      values[field.name] = field.type.describe(entity, field.word);
      state[fragment.name] = values;
    }
  }
  if (layout.kind.variants) state.variants = variants.join(' ');
  for (const { marker, word, mask } of layout.markers) {
    if (marker.storage !== 'localFlag') state[marker.name] = (entity.i32[word] & mask) !== 0;
  }
  return state;
}

/** A copy of all simulation state, with paths such as `agents.7.FMoving.CurrentVelocity.0`. */
export function worldState(world: World): Tree {
  const [own, ...layouts] = world.registry.layouts;
  const state: Tree = { [own.kind.name]: describeEntity(world.globals, own) };
  for (const layout of layouts) {
    state[layout.kind.name] = Object.fromEntries(
      world.entitiesOf(layout).map((entity) => [entity.id, describeEntity(entity, layout)]),
    );
  }
  world.registry.parts.forEach((type, index) => {
    state[type.name] = world.parts[index].state();
  });
  return state;
}
