import {
  crumbs,
  depths,
  FFeeder,
  FFloating,
  FSinking,
  FSpecies,
  fish,
  pondRegistry,
} from '../fixtures/pond.js';
import { type HashProfile, World } from '../index.js';

export const SPECIFIED: HashProfile = { name: 'specified', bEnableFxHash: false };
export const SPECIFIED_FX: HashProfile = { name: 'specified', bEnableFxHash: true };

export function emptyPond(seed = 1): World {
  return new World(pondRegistry, { seed });
}

/** Fish 1 and 2, and crumbs 3 and 4. Fish 5 has come and gone. */
export function stockPond() {
  const world = emptyPond();
  const [carp, pike] = [world.spawn(fish), world.spawn(fish)];
  Object.assign(carp.FSwimming, {
    Location: { x: 1.5, y: -2, z: 0.1 },
    Speed: 0.25,
    Age: 1 / 3,
    Mood: 'startled',
    Leader: pike.id,
    Stream: world.drawSeed(),
    Shimmer: 0.5,
  });
  Object.assign(carp.FRoute, { Stops: [{ x: 4, y: 5, z: 6 }], StopCount: 1 });
  carp.FRoute.Prey = { All: 1, Any: 2, None: 4, Priority: 8, Flags: 1, Obstacle: 3 };
  carp.FFedTag = true;
  pike.set(FSpecies, { Name: 'pike' });
  pike.FHookedTag = true;
  pike.Hidden = true;
  const crumb = world.spawn(crumbs, [FFloating]);
  crumb.get(FFloating).Drift = 2;
  world.spawn(crumbs, [FSinking]).get(FSinking).Depth = 3;
  world.destroy(world.spawn(fish));
  world.globals.get(FFeeder).bEnable = false;
  world.part(depths).cells.set([1, 2, 3, 4, 5]);
  world.advanceTick();
  return { world, carp, pike, crumb };
}
