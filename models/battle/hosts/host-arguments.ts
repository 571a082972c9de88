// What the commands that make hosts have in common.
import * as fc from 'fast-check';
import { ref } from '../../../harness/contract/index.js';
import { agentLabelled } from '../agents/queries.js';
import type { Generated } from '../core/arguments.js';
import type { Battle } from '../core/battle.js';
import { yawQuaternion } from '../maths/transforms.js';
import { SPAWN_ORIGINS } from './fragments.js';
import type { HostConfig } from './host.js';
import { poseOf } from './pose.js';

const plain = { noNullPrototype: true };
const step = fc.integer({ min: -3, max: 3 });

/** A few metres in any direction but down. */
export const offset = fc.record({ x: step, y: step, z: fc.nat(2) }, plain);

/** Most of these members. Shrinking drops those that a failure does not need. */
export function someOf<Members>(members: { [Key in keyof Members]: fc.Arbitrary<Members[Key]> }) {
  return fc.record(members, { ...plain, requiredKeys: [] });
}

/** In eighths of a turn. */
export const heading = fc.nat(7);

export function yawOfHeading({ maths }: Battle, eighths: number): number {
  return maths.f64.mul(eighths, Math.PI / 4);
}

/** One at a time, since each of them may keep a host from ever starting. */
const condition = fc.oneof(
  fc.record({ bEnable: fc.constant(false) }, plain),
  fc.record({ SpawnProbability: fc.constantFrom(0.5, 0, 0.9) }, plain),
  fc.record(
    { AgentBehaviorState: fc.constantFrom('idle', 'patrol', 'chase', 'attack', 'die') },
    plain,
  ),
  fc.record({ BindToAnimIndex: fc.nat(2) }, plain),
);

export const hostOverrides = {
  owner: ref('agent'),
  /** What to hang from: 0 is the newest thing that can carry a host. */
  onto: fc.nat(3),
  heading,
  size: fc.constantFrom(2, 0.5),
  SpawnOrigin: fc.constantFrom(...SPAWN_ORIGINS),
  bAttached: fc.constant(false),
  bDespawnWhenNoParent: fc.constant(true),
  Delay: fc.constantFrom(0.5, 1, 2),
  condition,
};

type HostArguments = Partial<Generated<typeof hostOverrides>> & { x?: number; y?: number };

function carrierAt(battle: Battle, index: number): number {
  const { world } = battle;
  const ids = world.registry.layouts.flatMap((layout) =>
    world.entitiesOf(layout).map(({ id }) => id),
  );
  const carriers: number[] = [];
  for (const id of ids.sort((a, b) => b - a)) {
    if (poseOf(battle, id)) carriers.push(id);
    if (carriers.length > index) break;
  }
  return carriers[index % carriers.length] ?? 0;
}

export function agentIdOf(battle: Battle, label: string | undefined): number {
  return label === undefined ? 0 : (agentLabelled(battle, label)?.id ?? 0);
}

export function hostSettings(battle: Battle, args: HostArguments): Partial<HostConfig> {
  const { x = 0, y = 0, size = 1, onto } = args;
  const hasParent = onto !== undefined;
  return {
    Transform: {
      location: { x, y, z: 0 },
      rotation: yawQuaternion(battle.maths, yawOfHeading(battle, args.heading ?? 0)),
      scale: { x: size, y: size, z: size },
    },
    OwnerEntity: agentIdOf(battle, args.owner),
    AttachToEntity: hasParent ? carrierAt(battle, onto) : 0,
    bAttached: args.bAttached ?? hasParent,
    SpawnOrigin: args.SpawnOrigin ?? (hasParent ? 'parent' : 'world'),
    bDespawnWhenNoParent: args.bDespawnWhenNoParent,
    Delay: args.Delay,
    ...args.condition,
  };
}
