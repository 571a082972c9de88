import type { Defect } from '../core/feature.js';
import { replace } from '../core/rule.js';
import { nameComesFirst } from '../loot/gathering.js';

export const localeOrder: Defect = {
  name: 'locale-order',
  description: 'Contested loot is earmarked for the first player by localeCompare',
  replaces: [replace(nameComesFirst, () => (name, other) => name.localeCompare(other) < 0)],
};
