import type { EntityRecord } from './entity-record.js';
import type { Leaf, Role } from './field-type.js';
import { leavesAt } from './field-type.js';
import { hasFragment, type Layout, type PlacedFragment, type PlacedMarker } from './layout.js';

/** One field, tag or flag of one kind, for code that treats them all alike. */
export interface FieldSlot {
  /** `FMoving.Goal`, or the name of a tag or flag. */
  readonly name: string;
  /** Its pattern in `worldState`, such as `agents.*.FMoving.Goal`. */
  readonly path: string;
  readonly role: Role;
  readonly leaves: readonly Leaf[];
  /** Its bits in each of its words. */
  readonly mask: number;
  /** The bit of its fragment among the kind's variants, or 0 if every entity has it. */
  readonly variantBit: number;
  isOn(entity: EntityRecord): boolean;
  /** Gives it another valid value, picked by any whole number. */
  vary(entity: EntityRecord, variation: number): void;
}

function slotsOfFragment(prefix: string, placed: PlacedFragment): FieldSlot[] {
  const { fragment } = placed;
  return placed.fields.map(({ name, type, role, word, mask }) => ({
    name: `${fragment.name}.${name}`,
    path: `${prefix}.${fragment.name}.${name}`,
    role,
    leaves: leavesAt(type, word),
    mask,
    variantBit: placed.variantBit,
    isOn: (entity) => hasFragment(entity, placed),
    vary(entity, variation) {
      type.write(entity, word, type.vary(type.read(entity, word), variation));
    },
  }));
}

function slotOfMarker(prefix: string, { marker, word, mask }: PlacedMarker): FieldSlot {
  const role = marker.hashed ? 'hashed' : 'saved';
  return {
    name: marker.name,
    path: `${prefix}.${marker.name}`,
    role: marker.storage === 'localFlag' ? 'excused' : role,
    leaves: [{ word, width: 'i32' }],
    mask,
    variantBit: 0,
    isOn: () => true,
    vary(entity) {
      entity.i32[word] ^= mask;
    },
  };
}

export function createFieldSlots({ kind, index, fragments, markers }: Layout): FieldSlot[] {
  const prefix = index === 0 ? kind.name : `${kind.name}.*`;
  return [
    ...fragments.flatMap((placed) => slotsOfFragment(prefix, placed)),
    ...markers.map((placed) => slotOfMarker(prefix, placed)),
  ];
}
