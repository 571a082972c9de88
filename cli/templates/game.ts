// A small game to start from. Replace it with your own: it needs nothing from lockcheck.

interface Unit {
  x: number;
  goal: number;
  health: number;
}

export interface World {
  /** The random generator's state is game state too, so it is compared and saved. */
  random: number;
  units: Record<string, Unit>;
}

export function createWorld(seed: number): World {
  return { random: seed, units: {} };
}

/** A number from 0 up to 1, and the same one on every peer. */
function roll(world: World): number {
  world.random = (Math.imul(world.random, 1664525) + 1013904223) >>> 0;
  return world.random / 0x100000000;
}

export function spawn(world: World, id: string, x: number): void {
  world.units[id] = { x, goal: x, health: 50 + Math.floor(roll(world) * 50) };
}

export function move(world: World, id: string, goal: number): void {
  // A command may name a unit that has died since.
  const unit = world.units[id];
  if (unit) unit.goal = goal;
}

export function attack(world: World, id: string): void {
  const unit = world.units[id];
  if (unit) unit.health -= 10 + Math.floor(roll(world) * 30);
}

export function step(world: World): void {
  for (const [id, unit] of Object.entries(world.units)) {
    unit.x += Math.sign(unit.goal - unit.x);
    if (unit.health <= 0) delete world.units[id];
  }
}
