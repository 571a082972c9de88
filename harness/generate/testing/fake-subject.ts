import * as fc from 'fast-check';
import { fresh, ref } from '../../contract/labels.js';
import type { Subject } from '../../contract/subject.js';
import { LabelSlots } from '../../load/label-slots.js';

/** A subject for tests that generate scenarios and play none. */
export function fakeSource(changes: Partial<Subject> = {}) {
  const subject: Subject = {
    name: 'fake',
    commands: {
      spawn: fc.record({ id: fresh('unit'), x: fc.integer({ min: -5000, max: 5000 }) }),
      equip: fc.record({ id: fresh('item'), owner: ref('unit') }),
      use: fc.record({ items: fc.array(ref('item'), { minLength: 1, maxLength: 3 }) }),
      haunt: fc.record({ ghost: ref('ghost') }),
    },
    localCommands: { hover: ref('unit') },
    create: () => ({ apply() {}, step() {}, state() {} }),
    ...changes,
  };
  return { subject, labels: new LabelSlots(subject) };
}
