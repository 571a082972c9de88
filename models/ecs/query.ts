import { struct } from './composite-types.js';
import type { FieldType } from './field-type.js';
import { int } from './scalar-types.js';

/** Selects entities. Each member is a bit mask; what the traits mean is up to the game. */
export interface Query {
  /** Traits that must all be there. */
  readonly All: number;
  /** Traits of which one must be there, unless this is 0. */
  readonly Any: number;
  readonly None: number;
  /** Traits that put a match ahead of the others. */
  readonly Priority: number;
  /** Entity flags that rule a candidate out. */
  readonly Flags: number;
  /** The kinds of obstacle that hide a candidate. */
  readonly Obstacle: number;
}

const settings = struct({
  All: int,
  Any: int,
  None: int,
  Priority: int,
  Flags: int,
  Obstacle: int,
});

/**
 * Only a query's settings are saved. Systems read it from the entity's private cache, which is
 * built on demand, and which a write or a restore marks dirty.
 */
export const query: FieldType<Query> = {
  ...settings,
  name: 'query',
  hashable: false,
  read(memory, word) {
    memory.queryCache ??= new Map();
    let built = memory.queryCache.get(word) as Query | undefined;
    if (!built) {
      built = settings.read(memory, word);
      memory.queryCache.set(word, built);
    }
    return built;
  },
  write(memory, word, value) {
    settings.write(memory, word, value);
    memory.queryCache?.delete(word);
  },
};

export function matchesQuery(wanted: Query, traits: number, flags: number): boolean {
  return (
    (traits & wanted.All) === wanted.All &&
    (wanted.Any === 0 || (traits & wanted.Any) !== 0) &&
    (traits & wanted.None) === 0 &&
    (flags & wanted.Flags) === 0
  );
}
