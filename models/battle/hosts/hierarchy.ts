// The children of a host form a doubly linked list, newest first.
import type { Battle } from '../core/battle.js';
import { compose } from '../maths/transforms.js';
import { deadZoneVector, ZERO } from '../maths/vectors.js';
import { findHost, type Host, liveHosts } from './host.js';
import { type Pose, poseOf, withoutResidue } from './pose.js';

export function unlink(battle: Battle, { entity, hierarchy }: Host): void {
  const parent = findHost(battle, hierarchy.ParentHost)?.hierarchy;
  const previous = findHost(battle, hierarchy.PrevSiblingHost)?.hierarchy;
  const next = findHost(battle, hierarchy.NextSiblingHost)?.hierarchy;
  if (parent?.FirstChildHost === entity.id) parent.FirstChildHost = hierarchy.NextSiblingHost;
  if (previous) previous.NextSiblingHost = hierarchy.NextSiblingHost;
  if (next) next.PrevSiblingHost = hierarchy.PrevSiblingHost;
  hierarchy.AttachmentSource = 'none';
  hierarchy.AttachmentEntity = 0;
  hierarchy.ParentHost = 0;
  hierarchy.PrevSiblingHost = 0;
  hierarchy.NextSiblingHost = 0;
}

export function link(battle: Battle, { entity, hierarchy }: Host, parentId: number): void {
  const parent = findHost(battle, parentId)?.hierarchy;
  if (!parent) {
    hierarchy.AttachmentSource = 'entity';
    hierarchy.AttachmentEntity = parentId;
    return;
  }
  const sibling = findHost(battle, parent.FirstChildHost)?.hierarchy;
  if (sibling) sibling.PrevSiblingHost = entity.id;
  hierarchy.AttachmentSource = 'host';
  hierarchy.ParentHost = parentId;
  hierarchy.NextSiblingHost = parent.FirstChildHost;
  parent.FirstChildHost = entity.id;
  battle.reached('host-on-host');
}

export function standAlone({ config, hierarchy }: Host): void {
  const { SpawnTransform } = config;
  hierarchy.ResolvedWorldTransform = SpawnTransform;
  hierarchy.ResolvedWorldScale = SpawnTransform.scale;
  hierarchy.ResolvedLinearVelocity = ZERO;
  hierarchy.ResolvedAngularVelocity = ZERO;
  hierarchy.ResolvedInterpParams = ZERO;
}

function follow({ maths }: Battle, { config, hierarchy }: Host, parent: Pose): void {
  const placed = withoutResidue(compose(maths, parent.frame, config.InitialRelativeTransform));
  const swing = maths.cross(parent.spin, maths.sub(placed.location, parent.frame.location));
  hierarchy.ResolvedWorldTransform = placed;
  hierarchy.ResolvedWorldScale = deadZoneVector(maths.scale(parent.scale, placed.scale.x));
  hierarchy.ResolvedLinearVelocity = deadZoneVector(maths.add(parent.velocity, swing));
  hierarchy.ResolvedAngularVelocity = parent.spin;
  hierarchy.ResolvedInterpParams = parent.interpolation;
}

/** Its parent has gone: it goes too, or stays where it last was. */
function orphan(battle: Battle, host: Host): void {
  const { config, hierarchy } = host;
  unlink(battle, host);
  config.SpawnTransform = hierarchy.ResolvedWorldTransform;
  config.bShouldDestroy ||= config.bDespawnWhenNoParent;
  battle.reached('host-orphaned');
}

function resolveTree(battle: Battle, root: Host): void {
  const tree = [root];
  root.hierarchy.bResolvedThisTick = true;
  for (const host of tree) {
    const { config, hierarchy } = host;
    const parentId =
      hierarchy.AttachmentSource === 'host' ? hierarchy.ParentHost : hierarchy.AttachmentEntity;
    const parent = config.bAttached ? poseOf(battle, parentId) : undefined;
    if (!parent && hierarchy.AttachmentSource !== 'none') orphan(battle, host);
    if (parent) follow(battle, host, parent);
    else standAlone(host);

    // The flag also ends a walk through links that a fault has tied into a loop.
    let child = findHost(battle, hierarchy.FirstChildHost);
    while (child && !child.hierarchy.bResolvedThisTick) {
      child.hierarchy.bResolvedThisTick = true;
      tree.push(child);
      child = findHost(battle, child.hierarchy.NextSiblingHost);
    }
  }
}

/** Works out where every host is, parents before their children. */
export function resolveHosts(battle: Battle): void {
  const hosts = battle.cached(liveHosts);
  for (const { hierarchy } of hosts) hierarchy.bResolvedThisTick = false;
  for (const host of hosts) {
    const isRoot = host.config.bInitialized && host.hierarchy.AttachmentSource !== 'host';
    if (isRoot && !host.hierarchy.bResolvedThisTick) resolveTree(battle, host);
  }
  // What no root led to has lost its parent, or hangs from a host that has.
  for (const host of hosts) {
    const { config, hierarchy } = host;
    if (!config.bInitialized || hierarchy.bResolvedThisTick) continue;
    if (!findHost(battle, hierarchy.ParentHost)) resolveTree(battle, host);
  }
}
