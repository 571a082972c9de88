// Actors and sounds: hosts of objects that each peer makes for itself.
import type { Entity, View } from '../../ecs/index.js';
import type { Battle } from '../core/battle.js';
import { SpatialGrid } from '../core/spatial-grid.js';
import type { FActorSpawnConfig_Final, FSoundConfig_Final } from './fragments.js';
import type { HostEntity, HostType } from './host.js';
import { actorHosts, soundHosts } from './kinds.js';
import { type Prop, stageOf } from './stage.js';

type SoundHost = Entity<typeof soundHosts>;

export const actorHostType: HostType<
  Entity<typeof actorHosts>,
  View<typeof FActorSpawnConfig_Final>
> = {
  kind: actorHosts,
  freeList: 'ActorHosts',
  reuseProbe: 'host-reused',
  stateOf: (host) => host.FActorSpawnConfig_Final,
  update(_, { id, FActorSpawnConfig_Final: config }) {
    if (config.ActorClass !== config.SoftActorClass) config.ActorClass = config.SoftActorClass;
    return config.ActorClass !== '' && config.HostEntity === id;
  },
};

export const soundHostType: HostType<SoundHost, View<typeof FSoundConfig_Final>> = {
  kind: soundHosts,
  freeList: 'SoundHosts',
  reuseProbe: 'host-reused',
  stateOf: (host) => host.FSoundConfig_Final,
  spawn(battle, { FSoundConfig_Final: config }) {
    config.ConcurrencyStartTime = battle.time;
  },
  update(_, { FSoundConfig_Final: config }) {
    if (config.Sound !== config.SoftSound) config.Sound = config.SoftSound;
    return config.Sound !== '' && config.Volume > 0;
  },
};

function locationOf(host: HostEntity) {
  return host.FHostHierarchy.ResolvedWorldTransform.location;
}

/** The louder one wins, and then the newer one. */
function drownsOut(rival: SoundHost, host: SoundHost): boolean {
  const [theirs, ours] = [rival.FSoundConfig_Final, host.FSoundConfig_Final];
  if (theirs.Sound !== ours.Sound) return false;
  if (theirs.Volume !== ours.Volume) return theirs.Volume > ours.Volume;
  if (theirs.ConcurrencyStartTime === ours.ConcurrencyStartTime) return rival.id > host.id;
  return theirs.ConcurrencyStartTime > ours.ConcurrencyStartTime;
}

/** Stops a sound once `Concurrency` others of its kind drown it out. Zero is no limit. */
export function limitSounds(battle: Battle): void {
  const hosts = battle.world.all(soundHosts);
  if (hosts.length < 2) return;
  const playing = hosts.filter(
    ({ FSoundConfig_Final: one }) => one.bSpawned && !one.bShouldDestroy,
  );
  const grid = new SpatialGrid(playing, locationOf);
  for (const host of playing) {
    const config = host.FSoundConfig_Final;
    if (config.Concurrency <= 0) continue;
    const nearby = grid.around(locationOf(host), config.RadiusThreshold);
    config.bShouldDestroy =
      nearby.filter((rival) => drownsOut(rival, host)).length >= config.Concurrency;
  }
}

/** Brings this peer's actors and sounds into line with their hosts. */
export function showProps(battle: Battle): void {
  const [actors, sounds] = [battle.world.all(actorHosts), battle.world.all(soundHosts)];
  const stage = stageOf(battle);
  if (actors.length + sounds.length + stage.props.size === 0) return;
  const props = new Map<number, Prop>();
  function show(host: HostEntity, asset: string, isPooled: boolean): void {
    if (isPooled || asset === '') return;
    const shown = stage.props.get(host.id);
    const handle = shown?.asset === asset ? shown.handle : stage.newHandle();
    props.set(host.id, { handle, asset, location: locationOf(host) });
  }
  for (const host of actors) {
    show(host, host.FActorSpawnConfig_Final.ActorClass, host.FActorSpawnConfig_Final.bIsPooled);
  }
  for (const host of sounds) {
    show(host, host.FSoundConfig_Final.Sound, host.FSoundConfig_Final.bIsPooled);
  }
  stage.props = props;
}
