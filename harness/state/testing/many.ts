import { USES_BEFORE_COMPILING } from '../small-trees.js';

/** So many objects of one layout that the last are read by its compiled function. */
export const MANY = USES_BEFORE_COMPILING + 100;
