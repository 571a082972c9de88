import type { Feature } from '../core/feature.js';
import { effects, fxHosts } from './kinds.js';

export const fxFeature: Feature = { kinds: [fxHosts, effects] };
