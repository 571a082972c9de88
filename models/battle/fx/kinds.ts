import { defineKind } from '../../ecs/index.js';
import { FLocating, FRotating, FScaling } from '../agents/fragments/body.js';
import { FDeterminism, FSubType } from '../agents/fragments/identity.js';
import { LIFECYCLE_TAGS } from '../agents/markers.js';
import { FHostHierarchy } from '../hosts/fragments.js';
import { FFxConfig_Final, FFxVisualizing, FStyleType } from './fragments.js';

export const fxHosts = defineKind({
  name: 'fxHosts',
  fragments: [FFxConfig_Final, FHostHierarchy, FDeterminism],
  markers: LIFECYCLE_TAGS,
  hash: { fxHost: [FFxConfig_Final, FHostHierarchy, FDeterminism] },
  gated: true,
});

export const effects = defineKind({
  name: 'effects',
  fragments: [FFxVisualizing, FStyleType, FSubType, FDeterminism, FLocating, FRotating, FScaling],
  markers: LIFECYCLE_TAGS,
  hash: { fxEntity: [FFxVisualizing, FDeterminism] },
  gated: true,
});
