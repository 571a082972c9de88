import { checkName } from './registry-error.js';

/** A tag or flag: one bit in an entity's header, read and written as a boolean property. */
export interface Marker<Name extends string = string> {
  readonly name: Name;
  readonly storage: 'tag' | 'flag' | 'localFlag';
  /** Whether the specified hash holds it. */
  readonly hashed: boolean;
}

/** A component without data. Every tag is saved, so none can be hashed and then lost. */
export function defineTag<const Name extends string>(
  name: Name,
  { hashed = false } = {},
): Marker<Name> {
  checkName(name);
  return { name, storage: 'tag', hashed };
}

/** An entity flag. A `local` one belongs to one peer's display, and a restore clears it. */
export function defineFlag<const Name extends string>(
  name: Name,
  { local = false } = {},
): Marker<Name> {
  checkName(name);
  return { name, storage: local ? 'localFlag' : 'flag', hashed: false };
}
