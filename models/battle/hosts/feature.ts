import type { Feature } from '../core/feature.js';
import { actorHosts, agentHosts, soundHosts } from './kinds.js';

export const hostsFeature: Feature = { kinds: [actorHosts, soundHosts, agentHosts] };
