import type { Graph } from './graph.js';
import { PATH_FACTOR } from './mixing.js';
import { EDGE, NODE, type Skeleton } from './skeleton.js';
import { MEMBER } from './words.js';

/**
 * Lists where the instances of classes are, for a state that has been digested. An instance has a
 * place for each object that holds it, and that object is known by its shortest path.
 *
 * @param known The list of an earlier state, which is returned if nothing has changed.
 */
export function classPlacesOf(
  graph: Graph | undefined,
  skeleton: Skeleton,
  known?: Int32Array,
): Int32Array {
  const { nodes, edges, count, instances } = skeleton;
  const paths = Array<number>(count).fill(0);
  /** What the hash of a further path is multiplied by, which also tells a node's depth. */
  const factors = Array<number>(count).fill(0);
  const pathBelow = (node: number, rest: number) =>
    (paths[node] + Math.imul(factors[node], rest)) | 0;
  const places: number[] = [];
  factors[0] = 1;
  for (let from = 0, edge = 0; from < count; from++) {
    const last = nodes[(from + 1) * NODE.size + NODE.firstEdge];
    const factor = Math.imul(factors[from], PATH_FACTOR);
    for (; edge < last; edge += EDGE.size) {
      const to = edges[edge];
      // A member, or an entry whose key is an object, has only its data to be known by.
      const key = edges[edge + EDGE.keyLow];
      const path = pathBelow(from, key === MEMBER ? nodes[to * NODE.size] : key);
      // Of equally short paths the least counts, whatever the order of the fields.
      if (factors[to] === 0 || (factors[to] === factor && path < paths[to])) {
        factors[to] = factor;
        paths[to] = path;
      }
      const type = graph?.nodes[to].type;
      if (type) places.push(path, type.id);
    }
  }
  for (let at = 0; at < instances.length; at += 3) {
    places.push(pathBelow(instances[at], instances[at + 1]), instances[at + 2]);
  }
  const isKnown = known?.length === places.length && places.every((word, at) => word === known[at]);
  return isKnown ? known : new Int32Array(places);
}
