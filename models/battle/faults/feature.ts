// What a bad memory cell, or a bug outside the lockstep loop, does to one peer. Faults pick their
// victims by index, modulo what is alive, so they reach the kinds and fields of every feature.
import * as fc from 'fast-check';
import type { FieldSlot } from '../../ecs/field-slots.js';
import type { EntityRecord, World } from '../../ecs/index.js';
import { isSimulation } from '../../ecs/layout.js';
import { FDeterminism } from '../agents/fragments/identity.js';
import { command, type Feature } from '../core/feature.js';
import { roll } from '../maths/roll.js';

const index = fc.nat(999);
const victim = { kind: index, entity: index };

interface Victim {
  kind: number;
  entity: number;
}

function pick<Item>(items: readonly Item[], at: number): Item | undefined {
  return items[at % items.length];
}

/** The kind is picked first, so that a crowd of one kind does not shield the others. */
function pickEntity(world: World, { kind, entity }: Victim): EntityRecord | undefined {
  const populated = world.registry.layouts
    .slice(1)
    .map((layout) => world.entitiesOf(layout))
    .filter(({ length }) => length > 0);
  return pick(pick(populated, kind) ?? [], entity);
}

function simulationSlots(world: World, entity: EntityRecord): FieldSlot[] {
  const { slots } = world.registry.layouts[entity.kindIndex];
  return slots.filter((slot) => isSimulation(slot) && slot.isOn(entity));
}

const changeField = command(
  fc.record({ ...victim, field: index, variation: fc.nat(3) }),
  ({ world }, args) => {
    const entity = pickEntity(world, args) ?? world.globals;
    pick(simulationSlots(world, entity), args.field)?.vary(entity, args.variation);
  },
);

const loseEntity = command(fc.record(victim), ({ world }, args) => {
  const entity = pickEntity(world, args);
  if (entity) world.destroy(entity);
});

const copyEntity = command(fc.record(victim), ({ world }, args) => {
  const original = pickEntity(world, args);
  if (!original) return;
  const copy = world.clone(original);
  if (FDeterminism.name in copy) copy.set(FDeterminism, { UniqueID: copy.id });
});

const flipTag = command(fc.record({ ...victim, tag: index }), ({ world }, args) => {
  const entity = pickEntity(world, args);
  if (!entity) return;
  const { markers } = world.registry.layouts[entity.kindIndex];
  const shared = markers.filter(({ marker }) => marker.storage !== 'localFlag');
  const placed = pick(shared, args.tag);
  if (placed) entity.i32[placed.word] ^= placed.mask;
});

/** One draw too many, from an entity's stream or else from the world's. */
const shiftStream = command(fc.record({ ...victim, ofWorld: fc.boolean() }), ({ world }, args) => {
  const entity = args.ofWorld ? undefined : pickEntity(world, args);
  if (entity && FDeterminism.name in entity) roll(entity.get(FDeterminism));
  else world.drawSeed();
});

export const faultsFeature: Feature = {
  faults: { changeField, loseEntity, copyEntity, flipTag, shiftStream },
};
