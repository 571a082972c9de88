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
export function classPlacesOf(graph: Graph, skeleton: Skeleton, known?: Int32Array): Int32Array {
  const { nodes, edges, count } = skeleton;
  const { instances } = skeleton.smallTrees;
  const paths = new Int32Array(count);
  const depths = new Int32Array(count);
  const places = new Int32Array((nodes[count * NODE.size + NODE.firstEdge] + instances.length) / 2);
  let end = 0;
  for (let from = 0, edge = 0; from < count; from++) {
    const last = nodes[(from + 1) * NODE.size + NODE.firstEdge];
    for (; edge < last; edge += EDGE.size) {
      const to = edges[edge];
      // A member, or an entry whose key is an object, has only its data to be known by.
      const key = edges[edge + EDGE.keyLow];
      const path =
        (Math.imul(paths[from], PATH_FACTOR) + (key === MEMBER ? nodes[to * NODE.size] : key)) | 0;
      // Of equally short paths the least counts, whatever the order of the fields.
      if (depths[to] === 0 || (depths[to] > depths[from] && path < paths[to])) {
        depths[to] = depths[from] + 1;
        paths[to] = path;
      }
      const { type } = graph.nodes[to];
      if (!type) continue;
      places[end++] = path;
      places[end++] = type.id;
    }
  }
  for (let at = 0; at < instances.length; at += 4) {
    places[end++] = Math.imul(paths[instances[at]], instances[at + 1]) + instances[at + 2];
    places[end++] = instances[at + 3];
  }
  let isKnown = known?.length === end;
  for (let at = 0; known && isKnown && at < end; at++) isKnown = known[at] === places[at];
  return known && isKnown ? known : places.slice(0, end);
}
