// A host is an entity that waits for its cue, takes its place, makes something and carries it.
import type { EntityRecord, View } from '../../ecs/index.js';
import type { FDeterminism } from '../agents/fragments/identity.js';
import type { Battle } from '../core/battle.js';
import { type Replacement, replace } from '../core/rule.js';
import { roll } from '../maths/roll.js';
import { configure } from './configure.js';
import type {
  FActorSpawnConfig_Final,
  FAgentHostConfig_Final,
  FHostHierarchy,
} from './fragments.js';
import { acquire, type Pool } from './pool.js';

type OwnFields = 'HostEntity' | 'AgentToAttach' | 'SoftActorClass' | 'ActorClass';

/** What every kind of host has, and what only those have that wait for a cue or time out. */
export type HostConfig = Omit<View<typeof FAgentHostConfig_Final>, OwnFields> &
  Partial<Omit<View<typeof FActorSpawnConfig_Final>, OwnFields>>;

export type HostEntity = EntityRecord & {
  readonly FHostHierarchy: View<typeof FHostHierarchy>;
  readonly FDeterminism: View<typeof FDeterminism>;
};

export interface HostType<
  Entity extends HostEntity = HostEntity,
  Config extends HostConfig = HostConfig,
> extends Pool<Entity> {
  stateOf(host: Entity): Config;
  /** Makes what the host is for, once it is in place. */
  spawn?(battle: Battle, host: Entity): void;
  /** Called on each tick from then on. False ends the host. */
  update(battle: Battle, host: Entity): boolean;
  /** Called as the host ends, whether or not it has spawned. */
  end?(battle: Battle, host: Entity): void;
}

/** A host of any kind. */
export interface Host {
  readonly type: HostType;
  readonly entity: HostEntity;
  readonly config: HostConfig;
  readonly hierarchy: View<typeof FHostHierarchy>;
}

/** A rule, which features add to through `addHostType`. */
function listHostTypes(): readonly HostType[] {
  return [];
}

export function addHostType(type: HostType): Replacement {
  return replace(listHostTypes, (previous) => () => [...previous(), type]);
}

function buildHostTypes(battle: Battle): readonly HostType[] {
  return battle.rule(listHostTypes)();
}

export function hostTypes(battle: Battle): readonly HostType[] {
  return battle.local(buildHostTypes);
}

function asHost(type: HostType, entity: HostEntity | undefined): Host | undefined {
  if (!entity) return undefined;
  const config = type.stateOf(entity);
  return config.bIsPooled ? undefined : { type, entity, config, hierarchy: entity.FHostHierarchy };
}

/** All but the pooled ones: kind by kind, and in order of id. */
export function liveHosts(battle: Battle): Host[] {
  const hosts: Host[] = [];
  for (const type of hostTypes(battle)) {
    for (const entity of battle.world.all(type.kind)) {
      const host = asHost(type, entity);
      if (host) hosts.push(host);
    }
  }
  return hosts;
}

export function findHost(battle: Battle, id: number): Host | undefined {
  if (id === 0) return undefined;
  for (const type of hostTypes(battle)) {
    const entity = battle.world.find(type.kind, id);
    if (entity) return asHost(type, entity);
  }
  return undefined;
}

export function createHost<Entity extends HostEntity, Config extends HostConfig>(
  battle: Battle,
  type: HostType<Entity, Config>,
  settings: NoInfer<Partial<Config>>,
): Entity {
  const host = acquire(battle, type);
  const config = type.stateOf(host);
  roll(host.FDeterminism);
  configure(config, {
    RandomStream: ~host.FDeterminism.RandomStream,
    HostEntity: host.id,
    ...settings,
  });
  return host;
}
