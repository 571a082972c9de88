import { USES_BEFORE_COMPILING } from '../skeleton.js';

/** So many objects of one layout that the last are read by its compiled function. */
export const MANY = USES_BEFORE_COMPILING + 100;
