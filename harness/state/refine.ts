// Finds the nodes of a graph that no walk from them can tell apart, by splitting groups of nodes
// until all members of a group lead to the same groups. The largest part of a group keeps its
// colour, so that a node changes colour O(log n) times, even in a long list of equal values.
import { addShare, blend, extraOf, joinSums, mix } from './mixing.js';

/** A graph as numbers. Each hash is two 32-bit words, side by side in its array. */
export interface Network {
  /** For each node, the hash of what it holds itself. */
  own: Int32Array;
  /** For each edge: from, to, and the two words of its key. */
  edges: Int32Array;
}

interface Colouring {
  groupOf: Int32Array;
  /** For each group. */
  colours: number[];
}

/** In a graph where no two nodes are alike, the colours depend on nothing but the graph's form. */
export function refine({ own, edges }: Network): Colouring {
  const count = own.length / 2;
  const groupOf = new Int32Array(count);
  /** For each node, the sum over its edges of key and colour. */
  const surroundings = new Int32Array(2 * count);
  const colours: number[] = [];
  /** May still list nodes that have left. */
  const members: number[][] = [];
  const sizes: number[] = [];
  const keyOf = (node: number) => joinSums(surroundings[2 * node], surroundings[2 * node + 1]);

  const byOwn = new Map<number, number>();
  for (let node = 0; node < count; node++) {
    const key = joinSums(own[2 * node], own[2 * node + 1]);
    let group = byOwn.get(key);
    if (group === undefined) {
      group = members.push([]) - 1;
      byOwn.set(key, group);
      colours.push(own[2 * node], own[2 * node + 1]);
    }
    groupOf[node] = group;
    sizes[group] = members[group].push(node);
  }

  const addEdge = (edge: number, sign: number, group: number) =>
    addShare(
      surroundings,
      2 * edges[edge],
      sign,
      edges[edge + 2],
      edges[edge + 3],
      colours[2 * group],
      colours[2 * group + 1],
    );
  // The edges into each node, as linked lists.
  const firstIn = new Int32Array(count).fill(-1);
  const nextIn = new Int32Array(edges.length / 4);
  for (let edge = 0; edge < edges.length; edge += 4) {
    nextIn[edge / 4] = firstIn[edges[edge + 1]];
    firstIn[edges[edge + 1]] = edge;
    addEdge(edge, 1, groupOf[edges[edge + 1]]);
  }

  const changedIn = new Int32Array(count).fill(1);
  let changed = Array.from(groupOf.keys());
  for (let round = 1; changed.length > 0; round++) {
    const splits = new Map<number, Map<number, number[]>>();
    for (const node of changed) {
      if (sizes[groupOf[node]] === 1) continue;
      const parts = splits.get(groupOf[node]) ?? new Map<number, number[]>();
      splits.set(groupOf[node], parts);
      if (!parts.get(keyOf(node))?.push(node)) parts.set(keyOf(node), [node]);
    }
    const moves: [from: number, nodes: number[]][] = [];
    for (const [group, parts] of splits) {
      let [keptKey, keptSize, unchanged] = [-1, 0, sizes[group]];
      for (const [key, { length }] of parts) {
        unchanged -= length;
        if (length > keptSize || (length === keptSize && key < keptKey))
          [keptKey, keptSize] = [key, length];
      }
      if (unchanged >= keptSize) keptKey = -1;
      else if (unchanged > 0) {
        const rest = members[group].filter(
          (node) => groupOf[node] === group && changedIn[node] !== round,
        );
        parts.set(keyOf(rest[0]), rest);
        members[group] = parts.get(keptKey) as number[];
      }
      for (const [key, nodes] of parts) {
        if (key === keptKey) continue;
        const [low, high] = [surroundings[2 * nodes[0]], surroundings[2 * nodes[0] + 1]];
        const first = blend(colours[2 * group] + round, low);
        const main = mix(((high ^ colours[2 * group + 1]) + first) | 0);
        colours.push(main, extraOf(first, main));
        sizes[group] -= nodes.length;
        moves.push([group, nodes]);
      }
    }
    changed = [];
    for (const [from, nodes] of moves) {
      const group = members.push(nodes) - 1;
      sizes[group] = nodes.length;
      for (const node of nodes) {
        groupOf[node] = group;
        for (let edge = firstIn[node]; edge >= 0; edge = nextIn[edge / 4]) {
          addEdge(edge, -1, from);
          addEdge(edge, 1, group);
          if (changedIn[edges[edge]] <= round) changed.push(edges[edge]);
          changedIn[edges[edge]] = round + 1;
        }
      }
    }
  }
  return { groupOf, colours };
}

/** The graph with one node for each group. */
function merged({ own, edges }: Network, { groupOf, colours }: Colouring): Network {
  const spokesmen = new Int32Array(colours.length / 2);
  for (let node = 0; node < groupOf.length; node++) spokesmen[groupOf[node]] = node;
  const small: Record<keyof Network, number[]> = { own: [], edges: [] };
  for (const node of spokesmen) small.own.push(own[2 * node], own[2 * node + 1]);
  for (let edge = 0; edge < edges.length; edge += 4) {
    const from = groupOf[edges[edge]];
    if (spokesmen[from] !== edges[edge]) continue;
    small.edges.push(from, groupOf[edges[edge + 1]], edges[edge + 2], edges[edge + 3]);
  }
  return { own: Int32Array.from(small.own), edges: Int32Array.from(small.edges) };
}

/** Two words for each node, which only equal nodes share, however many of them there are. */
export function finalColours(network: Network): Int32Array {
  const first = refine(network);
  const { groupOf, colours } = refine(merged(network, first));
  return network.own.map((_, at) => colours[2 * groupOf[first.groupOf[at >> 1]] + (at & 1)]);
}
