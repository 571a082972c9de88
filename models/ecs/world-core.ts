import { struct } from './composite-types.js';
import { defineFragment } from './fragment.js';
import { initially } from './roles.js';
import { double, int } from './scalar-types.js';

/** The key in `state()` of the one entity that holds world-level fragments. */
export const WORLD_KIND_NAME = 'world';

export const FWorldCore = defineFragment('FWorldCore', {
  fields: {
    TickCount: int,
    // The highest live id plus one would be wrong once the newest entity has died.
    NextUniqueID: initially(int, 1),
    RandomState: struct({ c: double, s0: double, s1: double, s2: double }),
  },
});
