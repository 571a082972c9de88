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

/** Only a query's configuration is stored. There is no cache to go stale after a restore. */
export const query: FieldType<Query> = {
  ...struct({ All: int, Any: int, None: int, Priority: int, Flags: int, Obstacle: int }),
  name: 'query',
  hashable: false,
  read: ({ i32 }, word) => ({
    All: i32[word],
    Any: i32[word + 1],
    None: i32[word + 2],
    Priority: i32[word + 3],
    Flags: i32[word + 4],
    Obstacle: i32[word + 5],
  }),
};

export function matchesQuery(wanted: Query, traits: number, flags: number): boolean {
  return (
    (traits & wanted.All) === wanted.All &&
    (wanted.Any === 0 || (traits & wanted.Any) !== 0) &&
    (traits & wanted.None) === 0 &&
    (flags & wanted.Flags) === 0
  );
}
