import type { FieldType } from './field-type.js';
import { RegistryError } from './registry-error.js';

function hasMemberWithRole({ members = [] }: FieldType): boolean {
  return members.some((member) => member.role !== 'saved' || hasMemberWithRole(member));
}

/** @param where The field, as `Fragment.Field`. */
export function checkType(where: string, type: FieldType): void {
  if (typeof type?.write !== 'function') {
    const fix = 'Use one such as float; initially(float, 5) gives it a first value';
    throw new RegistryError(where, 'is not a field type', fix);
  }
  if (hasMemberWithRole(type)) {
    throw new RegistryError(
      where,
      'has a member that is hashed, derived, presentation or excused',
      'Give the role to the whole field, or make the member a field of its own',
    );
  }
  const flaw = type.flawOf?.(type.initial);
  if (flaw) {
    const fix = flaw[0].toUpperCase() + flaw.slice(1);
    throw new RegistryError(where, 'has an initial value that does not fit its type', fix);
  }
}
