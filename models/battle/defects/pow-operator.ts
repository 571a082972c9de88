import type { Defect } from '../core/feature.js';
import { replace } from '../core/rule.js';
import { falloff } from '../projectiles/payloads.js';

// Health is a float, which rounds the last bit away. The throw that comes with a blast is a double.
export const powOperator: Defect = {
  name: 'pow-operator',
  description: 'Damage falloff uses **, whose last bit each engine chooses for itself',
  replaces: [replace(falloff, () => (_, nearness) => nearness ** 1.5)],
};
