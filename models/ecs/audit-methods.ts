import type { FieldSurvey, Simulation } from '../../harness/contract/index.js';
import { type EntityRecord, HEADER } from './entity-record.js';
import { FieldAudit } from './field-audit.js';
import type { FieldSlot } from './field-slots.js';
import { hasFragment } from './layout.js';
import type { RegisteredSlot } from './registry.js';
import type { World } from './world.js';

const SIGN_BIT = 1 << 31;

function mix(digest: number, value: number): number {
  const product = Math.imul(digest ^ value, 0x9e3779b1);
  return ((product ^ (product >>> 15)) + 0x7f4a7c15) | 0;
}

/** Of the field's bits on every entity that has it. It is 0 only where none does. */
function digestOf(
  entities: readonly EntityRecord[],
  { variantBit, leaves, mask }: FieldSlot,
): number {
  let digest = 0;
  for (const { i32 } of entities) {
    if ((i32[HEADER.variants] & variantBit) !== variantBit) continue;
    digest = mix(digest, i32[HEADER.id]);
    for (const { word, width } of leaves) {
      digest = mix(digest, i32[word] & mask);
      if (width === 'f64') digest = mix(digest, i32[word + 1]);
    }
    digest ||= 1;
  }
  return digest;
}

/** @param changed The bits that have ever differed from the template. −0 does not count. */
function hasLeftDefault({ layout, slot }: RegisteredSlot, changed: Int32Array): boolean {
  const floatBits = (word: number) =>
    layout.arena.template[word] === 0 ? changed[word] & ~SIGN_BIT : changed[word];
  return slot.leaves.some(({ word, width }) => {
    if (width === 'i32') return changed[word] & slot.mask;
    return width === 'f32' ? floatBits(word) : changed[word] | floatBits(word + 1);
  });
}

/** Changes a field as a system would, which keeps the fields that derive from it in step. */
function mutate(entity: EntityRecord, { layout, slot }: RegisteredSlot, variation: number): void {
  slot.vary(entity, variation);
  if (slot.role === 'derived') return;
  for (const placed of layout.restoredFragments) {
    const { fragment } = placed;
    if (slot.name.startsWith(`${fragment.name}.`) && hasFragment(entity, placed)) {
      fragment.restore?.(entity.get(fragment));
    }
  }
}

function mutateAll(world: World, field: RegisteredSlot, variation: number): boolean {
  const entities = world.entitiesOf(field.layout).filter(field.slot.isOn);
  const before = digestOf(entities, field.slot);
  // Fields that are compared with each other must not all move in step.
  const own = variation + field.layout.slots.indexOf(field.slot);
  for (const entity of entities) mutate(entity, field, own);
  return digestOf(entities, field.slot) !== before;
}

/** The methods that `lockcheck audit` calls. Spread them into a simulation. */
export function auditMethods(
  world: World,
): Required<Pick<Simulation, 'watchFields' | 'surveyFields' | 'readFields' | 'mutateField'>> {
  const { layouts, slots } = world.registry;
  let watched: (RegisteredSlot | undefined)[] = [];
  let survey: (() => FieldSurvey) | undefined;

  function startSurvey(): () => FieldSurvey {
    const audit = new FieldAudit();
    const findings: string[] = [];
    const changed = layouts.map(({ words }) => new Int32Array(words));
    world.afterTick = () => {
      findings.push(...audit.run(world));
      for (const layout of layouts) {
        const [bits, { template }] = [changed[layout.index], layout.arena];
        for (const { i32 } of world.entitiesOf(layout)) {
          for (let word = 0; word < bits.length; word++) bits[word] |= i32[word] ^ template[word];
        }
      }
    };
    return () => {
      world.afterTick?.();
      const leftDefault = watched.map(
        (one) => !!one && hasLeftDefault(one, changed[one.layout.index]),
      );
      return { findings, leftDefault };
    };
  }

  return {
    watchFields(paths) {
      watched = paths.map((path) => slots.get(path));
    },
    surveyFields() {
      survey ??= startSurvey();
      return survey();
    },
    readFields() {
      const entities = layouts.map((layout) => world.entitiesOf(layout));
      const digests = new Int32Array(watched.length);
      watched.forEach((one, index) => {
        if (one) digests[index] = digestOf(entities[one.layout.index], one.slot);
      });
      return digests;
    },
    mutateField(paths, variation) {
      const fields = paths.flatMap((path) => slots.get(path) ?? []);
      return fields.map((field) => mutateAll(world, field, variation)).includes(true);
    },
  };
}
