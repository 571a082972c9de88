import * as ecs from '../../../ecs/index.js';
import { createRuleset } from '../../core/ruleset.js';
import { FEATURES } from '../../features.js';

const { registry } = createRuleset(FEATURES);
export const listing = ecs.listRegistry(registry);

/** Kind → its own fragment. */
export const HOSTS = {
  fxHosts: 'FFxConfig_Final',
  projectileHosts: 'FProjectileConfig_Final',
  lootHosts: 'FLootConfig_Final',
  actorHosts: 'FActorSpawnConfig_Final',
  soundHosts: 'FSoundConfig_Final',
  agentHosts: 'FAgentHostConfig_Final',
};
export const OBSTACLES = {
  boxObstacles: 'FBoxObstGridData',
  capsuleObstacles: 'FCapsuleObstGridData',
  splineObstacles: 'FSegmentObstGridData',
};

export function kindNamed(name: string): ecs.Kind {
  return FEATURES.flatMap(({ kinds = [] }) => kinds).find((kind) => kind.name === name) as ecs.Kind;
}

export const layoutNamed = (name: string) => registry.layoutOf(kindNamed(name));

/** A world with one blank entity, which has the named fragment even if that is a variant. */
export function worldWith(kindName: string, fragmentName?: string) {
  const world = new ecs.World(registry, { seed: 1 });
  const kind = kindNamed(kindName);
  const variants = (kind.variants ?? []).flatMap(
    ({ of, required }) => of.find(({ name }) => name === fragmentName) ?? (required ? of[0] : []),
  );
  return { world, layout: layoutNamed(kindName), entity: world.spawn(kind, variants) };
}
