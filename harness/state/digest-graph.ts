// The digest of any state. Two states are equal if no walk from the root can tell them apart, so it is
// the digest of the smallest graph that is equal: sharing, and where a cycle closes, do not count.
import { addTypedArray } from './add-typed-array.js';
import { isObject, isTypedArray } from './built-ins.js';
import type { Contents } from './contents.js';
import {
  addLeaf,
  addPrimitive,
  addStaged,
  childPath,
  joinSums,
  MEMBER,
  mix,
  SALT,
  sums,
} from './digest-sums.js';
import type { Link } from './graph.js';
import { addPair, merged, refine, type Skeleton } from './refine.js';
import { textDigest } from './text-digest.js';

export function skeletonOf(graphNodes: readonly Contents[]): Skeleton {
  const skeleton: Skeleton = { own: [], edges: [] };
  // What has no name to go by gets a node of its own, which is added to this list on the way.
  const nodes = [...graphNodes];
  const nodeFor = (...values: unknown[]): Link => ({
    node: nodes.push({ kind: 'array', keys: [], values, type: undefined }) - 1,
  });
  for (let node = 0; node < nodes.length; node++) {
    const { kind, keys, values } = nodes[node];
    sums.main = sums.extra = 0;
    addLeaf(SALT[kind], 0, kind === 'object' ? 0 : values.length, 0);
    if (kind === 'leaf' && isTypedArray(values[0])) addTypedArray(1, 0, values[0]);
    for (let at = 0; at < values.length; at++) {
      let value = values[at];
      let low = at;
      let high = 0;
      if (kind === 'leaf' ? isObject(value) : kind === 'object' && value === undefined) continue;
      if (kind === 'set') {
        low = MEMBER;
      } else if (typeof keys[at] === 'string') {
        ({ low, high } = textDigest(keys[at] as string));
      } else if (kind === 'map') {
        low = MEMBER;
        value = nodeFor(keys[at], value);
      }
      if (isObject(value)) skeleton.edges.push(node, (value as Link).node, childPath(1, low), high);
      else addPrimitive(childPath(1, low), high, value);
    }
    addStaged();
    skeleton.own.push(sums.main, sums.extra);
  }
  return skeleton;
}

/** Leaves the digest in the sums, and lists a place and an id for each instance of a class. */
export function addGraph(nodes: readonly Contents[], classes: number[]): void {
  const skeleton = skeletonOf(nodes);
  const first = refine(skeleton);
  const isSmallest = first.colours.length === skeleton.own.length;
  const { groupOf, colours, surroundings } = isSmallest ? first : refine(merged(skeleton, first));
  const groupOfNode = (node: number) => groupOf[isSmallest ? node : first.groupOf[node]];
  const total = new Int32Array(2);
  for (let node = 0; node < groupOf.length; node++) {
    const group = groupOf[node];
    addPair(
      total,
      0,
      1,
      colours[2 * group],
      colours[2 * group + 1],
      surroundings[2 * node],
      surroundings[2 * node + 1],
    );
  }
  const root = groupOfNode(0);
  addPair(total, 0, 1, MEMBER, 0, colours[2 * root], colours[2 * root + 1]);
  [sums.main, sums.extra] = total;

  // An instance's place is the edge that leads to it, and edges that are alike count once.
  const listed = new Set<number>();
  const { edges } = skeleton;
  for (let edge = 0; edge < edges.length; edge += 4) {
    const type = nodes[edges[edge + 1]]?.type;
    if (!type) continue;
    const from = childPath(colours[2 * groupOfNode(edges[edge])], edges[edge + 2]);
    const place = mix(from + colours[2 * groupOfNode(edges[edge + 1])]);
    const key = joinSums(place, type.id);
    if (!listed.has(key)) classes.push(place, type.id);
    listed.add(key);
  }
}
