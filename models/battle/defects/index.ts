import type { Defect } from '../core/feature.js';
import { rawFloatHash } from './raw-float-hash.js';

export const DEFECTS: readonly Defect[] = [rawFloatHash];
