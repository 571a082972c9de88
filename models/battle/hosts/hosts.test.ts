import { describe, expect, it } from 'vitest';
import { startBattle } from '../testing/start-battle.js';
import { actorHosts, agentHosts, soundHosts } from './kinds.js';
import { FPools, POOL_TICKS } from './pool.js';
import { stageOf } from './stage.js';

function start(options) {
  const rig = startBattle(options);
  const owner = rig.dummy({ x: 2 });
  const attach = (what, args) => rig.apply('attach', { what, owner: 'agent#1', onto: 0, ...args });
  function banner(args) {
    attach('banner', { LifeSpan: 6, ...args });
    const host = rig.world
      .all(actorHosts)
      .findLast((one) => !one.FActorSpawnConfig_Final.bInitialized);
    rig.step();
    return host;
  }
  return { ...rig, owner, attach, banner };
}

const placeOf = (host) => host.FHostHierarchy.ResolvedWorldTransform.location;
const near = (x, y) => ({ x: expect.closeTo(x, 4), y: expect.closeTo(y, 4) });

describe('starting a host', () => {
  it('waits for its delay', () => {
    const { banner, until } = start();
    const config = banner({ Delay: 0.5 }).FActorSpawnConfig_Final;
    expect(until(() => config.bSpawned)).toBe(10);
  });

  it("waits for its owner's behaviour", () => {
    const { banner, step, apply, until } = start();
    const config = banner({ condition: { AgentBehaviorState: 'die' } }).FActorSpawnConfig_Final;
    step(20);
    expect(config.bSpawned).toBe(false);
    apply('hurt', { agent: 'agent#1', amount: 200 });
    expect(until(() => config.bSpawned)).toBeLessThan(4);
  });

  it("waits for its owner's animation", () => {
    const { banner, owner, step } = start();
    const index = (owner.FAnimating.SelectedIdleAnimIndex + 1) % 3;
    const config = banner({ condition: { BindToAnimIndex: index } }).FActorSpawnConfig_Final;
    expect(config.bSpawned).toBe(false);
    owner.FAnimating.SelectedIdleAnimIndex = index;
    step();
    expect(config.bSpawned).toBe(true);
  });

  it.each([{ bEnable: false }, { SpawnProbability: 0 }])('never spawns with %o', (condition) => {
    const config = start().banner({ condition }).FActorSpawnConfig_Final;
    expect([config.bSpawned, config.bIsPooled]).toEqual([false, true]);
  });

  it('spawns on some seeds and not on others at even odds', () => {
    const outcomes = [1, 2, 3, 4, 5, 6, 7, 8].map(
      (seed) =>
        start({ seed }).banner({ condition: { SpawnProbability: 0.5 } }).FActorSpawnConfig_Final
          .bSpawned,
    );
    expect(new Set(outcomes).size).toBe(2);
  });

  it.each([
    ['world', 1],
    ['owner', 3],
    ['parent', 9],
  ])('measures its place from the %s', (SpawnOrigin, x) => {
    const { banner, dummy } = start();
    dummy({ x: 8 });
    expect(placeOf(banner({ SpawnOrigin, x: 1 }))).toMatchObject(near(x, 0));
  });
});

describe('a hierarchy of hosts', () => {
  it('passes place, turn and size down a chain within one tick', () => {
    const { banner, owner, step } = start();
    banner({ x: 1, heading: 2, size: 2 });
    const leaf = banner({ x: 1, size: 2 });
    owner.FLocating.Location = { x: 5, y: 0, z: 0 };
    step();
    expect(placeOf(leaf)).toMatchObject(near(6, 1));
    expect(leaf.FHostHierarchy.ResolvedWorldScale.x).toBe(4);
  });

  it('leaves behind a host that is not attached', () => {
    const { banner, owner, step } = start();
    const host = banner({ bAttached: false });
    owner.FLocating.Location = { x: 5, y: 0, z: 0 };
    step();
    expect(placeOf(host)).toMatchObject(near(2, 0));
  });

  it('closes the gap when a middle child ends', () => {
    const { banner, step } = start();
    const parent = banner();
    const [oldest, , newest] = [banner(), banner({ onto: 1, LifeSpan: 0.2 }), banner({ onto: 2 })];
    step(5);
    expect(parent.FHostHierarchy.FirstChildHost).toBe(newest.id);
    expect(newest.FHostHierarchy.NextSiblingHost).toBe(oldest.id);
    expect(oldest.FHostHierarchy.PrevSiblingHost).toBe(newest.id);
  });

  it('ends an orphan or leaves it standing, as each asks', () => {
    const { banner, step } = start();
    banner({ LifeSpan: 0.2 });
    const stays = banner({ y: 1 });
    const goes = banner({ onto: 1, bDespawnWhenNoParent: true });
    step(5);
    expect(goes.FActorSpawnConfig_Final.bIsPooled).toBe(true);
    expect(stays.FActorSpawnConfig_Final.bIsPooled).toBe(false);
    expect(stays.FHostHierarchy.AttachmentSource).toBe('none');
    expect(placeOf(stays)).toMatchObject(near(2, 1));
  });

  it('hangs nothing from a host that is not networked, and does not pool it', () => {
    const { banner, owner, step, world } = start();
    const { id } = banner({ bLockstepNetworked: false, LifeSpan: 0.2 });
    expect(banner().FHostHierarchy.AttachmentEntity).toBe(owner.id);
    step(5);
    expect(world.findAny(id)).toBeUndefined();
  });

  it('plays on when a fault ties its links into a loop', () => {
    const { banner, owner, step } = start();
    const [parent, child] = [banner(), banner()];
    child.FHostHierarchy.NextSiblingHost = child.id;
    child.FHostHierarchy.FirstChildHost = parent.id;
    owner.FLocating.Location = { x: 5, y: 0, z: 0 };
    step();
    expect(placeOf(child)).toMatchObject(near(5, 0));
  });

  it('works out its scratch flag again after a restore', () => {
    const { banner, simulation, step, world } = start();
    const { id } = banner();
    const isResolved = () => world.find(actorHosts, id).FHostHierarchy.bResolvedThisTick;
    simulation.restore(simulation.snapshot());
    expect(isResolved()).toBe(false);
    step();
    expect(isResolved()).toBe(true);
  });
});

describe('a pool', () => {
  function withTwoFree() {
    const rig = start();
    const ids = [0, 1].map(() => rig.banner({ LifeSpan: 0.2, bAttached: false, size: 2 }).id);
    rig.step(8);
    return { ...rig, ids };
  }

  it('hands out its newest slot first, as good as new', () => {
    const { banner, ids, reached } = withTwoFree();
    const host = banner();
    expect(host.id).toBe(ids[1]);
    expect(host.FHostHierarchy.ResolvedWorldScale.x).toBe(1);
    expect(host.FActorSpawnConfig_Final.PoolCountdown).toBe(0);
    expect(reached).toContain('host-reused');
  });

  it('keeps its order through a restore', () => {
    const { banner, ids, simulation } = withTwoFree();
    simulation.restore(simulation.snapshot());
    expect([banner().id, banner().id]).toEqual([ids[1], ids[0]]);
  });

  it('holds back a slot until its children have seen it go', () => {
    const { banner } = start();
    const { id } = banner({ LifeSpan: 0.05 });
    expect(banner().id).not.toBe(id);
  });

  it('destroys slots that nobody wants', () => {
    const { step, world } = withTwoFree();
    step(POOL_TICKS);
    expect(world.all(actorHosts)).toEqual([]);
    expect(world.globals.get(FPools).ActorHosts).toEqual([]);
  });

  it('destroys what it has no room for', () => {
    const { attach, step, world } = start();
    for (let count = 0; count < 9; count++) attach('banner', { LifeSpan: 0.05 });
    step();
    expect(world.all(actorHosts)).toHaveLength(6);
  });

  it('shows in the specified hash', () => {
    const { banner, simulation } = start({ mode: 'specified-fx' });
    const config = banner({ LifeSpan: 0.05 }).FActorSpawnConfig_Final;
    const before = simulation.hash();
    config.PoolCountdown--;
    expect(simulation.hash()).not.toBe(before);
  });
});

describe('actors and sounds', () => {
  it.each([
    ['the newer of two', {}, {}, [false, true]],
    ['the louder of two', { sound: { Volume: 2 } }, {}, [true, false]],
    ['both when they are far apart', { sound: { RadiusThreshold: 1 } }, { x: 2 }, [true, true]],
    ['both when there is room', { sound: { Concurrency: 2 } }, {}, [true, true]],
  ])('keep %s playing', (_, first, second, playing) => {
    const { attach, step, world } = start();
    for (const args of [first, second]) {
      attach('horn', args);
      step();
    }
    expect(world.all(soundHosts).map((host) => !host.FSoundConfig_Final.bIsPooled)).toEqual(
      playing,
    );
  });

  it('load a missing asset again from its path', () => {
    const { banner, step } = start();
    const config = banner().FActorSpawnConfig_Final;
    config.ActorClass = '';
    step();
    expect(config.ActorClass).toBe('banner');
  });

  it('are made again by a peer that was restored, under its own handles', () => {
    const [first, second] = [start(), start({ localPlayer: 1 })];
    const { id } = first.banner();
    second.simulation.restore(first.simulation.snapshot());
    const [ours, theirs] = [first, second].map(({ battle, simulation }) => {
      simulation.frame(1 / 60);
      return stageOf(battle).props.get(id);
    });
    expect(theirs).toMatchObject({ asset: 'banner', location: ours.location });
    expect(theirs.handle).not.toBe(ours.handle);
    expect(second.simulation.hash()).toBe(first.simulation.hash());
  });
});

describe('an agent host', () => {
  it('carries its rider, and lets go when the mount has gone', () => {
    const { attach, dummy, owner, apply, step, until, world } = start();
    const mount = dummy({ x: 6 });
    attach('rider', { y: 2 });
    mount.FLocating.Location = { x: 8, y: 0, z: 0 };
    step();
    expect(owner.FLocating.Location).toMatchObject(near(8, 2));
    expect(owner.FMoving.bComponentDrivenPosition).toBe(true);
    apply('hurt', { agent: 'agent#2', amount: 200 });
    until(() => world.all(agentHosts)[0].FAgentHostConfig_Final.bIsPooled);
    expect(owner.FMoving.bComponentDrivenPosition).toBe(false);
  });
});
