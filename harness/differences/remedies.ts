import { DIFFERENCE_TABLE } from './table.js';

export const REMEDIES = Object.fromEntries(
  Object.entries(DIFFERENCE_TABLE).map(([name, { remedy }]) => [name, remedy]),
);
