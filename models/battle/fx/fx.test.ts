import { describe, expect, it } from 'vitest';
import { POOL_TICKS } from '../hosts/pool.js';
import { startBattle } from '../testing/start-battle.js';
import { effects, fxHosts } from './kinds.js';

function start(args, options) {
  const rig = startBattle(options);
  const owner = rig.dummy({ x: 2 });
  const play = (more) => rig.apply('attach', { what: 'smoke', owner: 'agent#1', onto: 0, ...more });
  play(args);
  rig.step();
  return { ...rig, owner, play, effect: rig.world.all(effects)[0] };
}

describe('an effect', () => {
  it("takes its host's style, and flies off at its launch speed", () => {
    const { effect, step } = start({ heading: 2, effect: { StyleType_Index: 2, LaunchSpeed: 4 } });
    step(9);
    expect(effect.FStyleType.Index).toBe(2);
    expect(effect.FLocating.Location.y).toBeCloseTo(2, 3);
    expect(effect.FScaling.Scale).toBeCloseTo(2, 3);
  });

  it('marks a hit, and goes along with the victim', () => {
    const { dummy, apply, step, world } = startBattle();
    const victim = dummy({ x: 2 });
    apply('hurt', { agent: 'agent#1', amount: 5 });
    victim.FLocating.Location = { x: 7, y: 0, z: 0 };
    step();
    const [sparks] = world.all(effects);
    expect(sparks.FFxVisualizing.EventWorldLoc.x).toBeCloseTo(2.4);
    expect(sparks.FLocating.Location.x).toBeCloseTo(7.4, 1);
  });

  it('is reused with its host, under a new instance id', () => {
    const { effect, play, simulation, step, world } = start({ LifeSpan: 0.2 });
    simulation.frame(0.01);
    const { InstanceId } = effect.FFxVisualizing;
    step(8);
    play();
    step();
    simulation.frame(0.01);
    expect(world.all(effects)).toEqual([effect]);
    expect(effect.FScaling.Scale).toBeCloseTo(1.1);
    expect([0, InstanceId]).not.toContain(effect.FFxVisualizing.InstanceId);
  });

  it('goes when its host leaves the pool', () => {
    const { step, world } = start({ LifeSpan: 0.2 });
    step(POOL_TICKS + 5);
    expect([world.all(fxHosts), world.all(effects)]).toEqual([[], []]);
  });

  it('loses its renderer ids in a restore, and gets new ones on the next frame', () => {
    const { simulation, world } = start();
    simulation.frame(0.01);
    simulation.restore(simulation.snapshot());
    const visual = world.all(effects)[0].FFxVisualizing;
    expect([visual.InstanceId, visual.RendererActor]).toEqual([0, 0]);
    simulation.frame(0.01);
    expect([visual.InstanceId, visual.RendererActor]).not.toContain(0);
  });

  it.each(['full', 'specified-fx'])(
    'looks different to each peer, live or dormant, and is saved so, with one %s hash',
    (mode) => {
      const peers = [0, 1].map((localPlayer) =>
        start({ LifeSpan: 0.2, effect: { LaunchSpeed: 5 } }, { mode, localPlayer }),
      );
      for (let tick = 0; tick < 8; tick++) {
        peers.forEach(({ simulation, step }, index) => {
          simulation.frame(index === 0 ? 1 / 60 : 1 / 25);
          step();
        });
        expect(peers[1].simulation.hash()).toBe(peers[0].simulation.hash());
      }
      const [ours, theirs] = peers.map(({ effect }) => effect.FFxVisualizing);
      expect(theirs.CachedWorldLocation).not.toEqual(ours.CachedWorldLocation);
      const snapshots = peers.map(({ simulation }) => simulation.snapshot());
      expect(snapshots[1]).not.toEqual(snapshots[0]);
      expect(peers[1].simulation.state()).toEqual(peers[0].simulation.state());
      expect(theirs.InstanceId).not.toBe(ours.InstanceId);
      expect(theirs.RendererActor).not.toBe(ours.RendererActor);
    },
  );
});
