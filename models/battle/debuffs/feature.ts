import type { Feature } from '../core/feature.js';
import { debuffs } from './kind.js';

export const debuffsFeature: Feature = { kinds: [debuffs] };
