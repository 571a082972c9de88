import { defineKind } from '../../ecs/index.js';
import { FDeterminism } from '../agents/fragments/identity.js';
import { LIFECYCLE_TAGS } from '../agents/markers.js';
import {
  FActorSpawnConfig_Final,
  FAgentHostConfig_Final,
  FHostHierarchy,
  FSoundConfig_Final,
} from './fragments.js';

export const actorHosts = defineKind({
  name: 'actorHosts',
  fragments: [FActorSpawnConfig_Final, FHostHierarchy, FDeterminism],
  markers: LIFECYCLE_TAGS,
  hash: { actorHost: [FActorSpawnConfig_Final, FHostHierarchy, FDeterminism] },
  gated: true,
});

export const soundHosts = defineKind({
  name: 'soundHosts',
  fragments: [FSoundConfig_Final, FHostHierarchy, FDeterminism],
  markers: LIFECYCLE_TAGS,
  hash: { soundHost: [FSoundConfig_Final, FHostHierarchy, FDeterminism] },
  gated: true,
});

export const agentHosts = defineKind({
  name: 'agentHosts',
  fragments: [FAgentHostConfig_Final, FHostHierarchy, FDeterminism],
  markers: LIFECYCLE_TAGS,
  hash: { agentHost: [FAgentHostConfig_Final, FHostHierarchy, FDeterminism] },
  gated: true,
});
