// Two states are equal if no walk from the root can tell them apart: sharing, and where a cycle closes,
// do not count. So an object that leads to no cycle is folded into those that hold it, and the rest
// are coloured by what lies ever further below them, until that tells no more of them apart.
import { addShare, blend, classShare, extraOf, joinSums, mix, orderShare } from './mixing.js';
import { finalColours, type Network } from './refine.js';
import { EDGE, NODE, type Skeleton } from './skeleton.js';
import { WORK } from './words.js';

/** Games need two to four. A long chain of equal objects would need one for each link. */
const ROUNDS_MAX = 12;
const [UNSEEN, CYCLIC, FOLDED] = [0, 1, 2];

/** A bit of a node's work, set if it holds what is not small. */
const LARGE = 1 << 30;

const isSmall = (nodes: Int32Array, start: number) => nodes[start + NODE.work] <= WORK.smallMax;

/** What a node of a digested state takes to read, with the small trees that it holds. 0 for one of those. */
export function workOf({ nodes }: Skeleton, node: number): number {
  if (node > 0 && isSmall(nodes, node * NODE.size)) return 0;
  return (nodes[node * NODE.size + NODE.work] & ~LARGE) + WORK.numbered;
}

let marks = new Uint8Array(0);

function foldEdge(nodes: Int32Array, from: number, edges: Int32Array, edge: number): void {
  const to = edges[edge] * NODE.size;
  const keyLow = edges[edge + EDGE.keyLow];
  addShare(nodes, from, 1, keyLow, ~edges[edge + EDGE.keyHigh], nodes[to], nodes[to + 1]);
  const named = blend(keyLow, nodes[to]);
  const classes = nodes[to + NODE.classes];
  const position = edges[edge + EDGE.position];
  nodes[from + NODE.classes] += classShare(named, classes);
  nodes[from + NODE.order] += orderShare(named, classes, nodes[to + NODE.order], position);
  if (isSmall(nodes, to)) nodes[from + NODE.work] += nodes[to + NODE.work];
  else nodes[from + NODE.work] |= LARGE;
}

/** Adds each node that leads to no cycle to those that hold it, and lists the others. */
function foldTrees({ nodes, edges, count }: Skeleton): number[] {
  if (marks.length < count) marks = new Uint8Array(2 * count);
  marks.fill(UNSEEN, 0, count);
  const cyclic: number[] = [];
  /** For each node that waits for a child: the node, the edge, and what it will be marked. */
  const waiting: number[] = [];
  // From the last, since a node mostly comes before those that it holds.
  for (let first = count - 1; first >= 0; first--) {
    if (marks[first] !== UNSEEN) continue;
    let node = first;
    let edge = nodes[node * NODE.size + NODE.firstEdge];
    let mark = FOLDED;
    for (marks[node] = CYCLIC; ; ) {
      if (edge === nodes[(node + 1) * NODE.size + NODE.firstEdge]) {
        marks[node] = mark;
        if (mark === CYCLIC) cyclic.push(node);
        if (waiting.length === 0) break;
        mark = waiting.pop() as number;
        edge = waiting.pop() as number;
        node = waiting.pop() as number;
      } else if (marks[edges[edge]] === UNSEEN) {
        waiting.push(node, edge, mark);
        node = edges[edge];
        edge = nodes[node * NODE.size + NODE.firstEdge];
        mark = FOLDED;
        // To meet it again before it is done is to close a cycle.
        marks[node] = CYCLIC;
      } else {
        if (marks[edges[edge]] === FOLDED) foldEdge(nodes, node * NODE.size, edges, edge);
        else {
          mark = CYCLIC;
          nodes[node * NODE.size + NODE.work] |= LARGE;
        }
        edge += EDGE.size;
      }
    }
  }
  return cyclic;
}

/** Some of the nodes, numbered as they are listed, and the edges between them. */
export function networkOf(skeleton: Skeleton, listed: number[], hasPositions: boolean): Network {
  const { nodes, edges, count } = skeleton;
  const numbers = new Int32Array(count).fill(-1);
  for (let at = 0; at < listed.length; at++) numbers[listed[at]] = at;
  const own = new Int32Array(2 * listed.length);
  const kept = new Int32Array(nodes[count * NODE.size + NODE.firstEdge]);
  let end = 0;
  for (let at = 0; at < listed.length; at++) {
    const start = listed[at] * NODE.size;
    own[2 * at] = nodes[start];
    own[2 * at + 1] = nodes[start + 1];
    const last = nodes[start + NODE.size + NODE.firstEdge];
    for (let edge = nodes[start + NODE.firstEdge]; edge < last; edge += EDGE.size) {
      if (numbers[edges[edge]] < 0) continue;
      kept[end++] = at;
      kept[end++] = numbers[edges[edge]];
      kept[end++] = edges[edge + EDGE.keyLow];
      kept[end++] =
        edges[edge + EDGE.keyHigh] + (hasPositions ? mix(edges[edge + EDGE.position]) : 0);
    }
  }
  return { own, edges: kept.subarray(0, end) };
}

/** Colours that take in what lies one step further below each node. */
export function nextColours(colours: Int32Array, edges: Int32Array): Int32Array {
  const next = colours.slice();
  for (let edge = 0; edge < edges.length; edge += 4) {
    const from = 2 * edges[edge];
    const to = 2 * edges[edge + 1];
    // `addShare`, which is too long for a peer to inline.
    const blended = blend(edges[edge + 2], colours[to]);
    const share = mix(((colours[to + 1] ^ edges[edge + 3]) + blended) | 0);
    next[from] += share;
    next[from + 1] += extraOf(blended, share);
  }
  return next;
}

/** How many colours there are, and their sum, in which each counts once. */
function tally(colours: Int32Array): { count: number; main: number; extra: number } {
  const table = new Int32Array(1 << (32 - Math.clz32(colours.length)));
  const mask = table.length - 1;
  let count = 0;
  let main = 0;
  let extra = 0;
  for (let at = 0; at < colours.length; at += 2) {
    for (let slot = colours[at] & mask; ; slot = (slot + 1) & mask) {
      const known = table[slot] - 1;
      if (known >= 0 && (colours[known] !== colours[at] || colours[known + 1] !== colours[at + 1]))
        continue;
      if (known >= 0) break;
      table[slot] = at + 1;
      count++;
      // A colour is a sum itself. Unmixed, two nodes could swap edges and leave the total as it was.
      const share = mix(colours[at]);
      main = (main + share) | 0;
      extra = (extra + mix(colours[at + 1] ^ share)) | 0;
      break;
    }
  }
  return { count, main, extra };
}

/** Gives the digest, and leaves each node's last colour in place of its own hash. The root is last. */
function settle({ own, edges }: Network): number {
  let colours = own;
  for (let round = 1, before = tally(own).count; ; round++) {
    if (round === ROUNDS_MAX) colours = finalColours({ own: colours, edges });
    colours = nextColours(colours, edges);
    const { count, main, extra } = tally(colours);
    if (count > before && round < ROUNDS_MAX) {
      before = count;
      continue;
    }
    own.set(colours);
    return joinSums(main + mix(own[own.length - 2]), extra + mix(own[own.length - 1]));
  }
}

export interface GraphDigest {
  digest: number;
  /** Both of these tell states apart only where `digest` is the same. */
  classes: number;
  order: number;
  isCyclic: boolean;
}

/** Afterwards, the first words of each node are a digest of all that it leads to. */
export function digestGraph(skeleton: Skeleton): GraphDigest {
  const cyclic = skeleton.count > 1 ? foldTrees(skeleton) : [];
  const { nodes } = skeleton;
  if (cyclic.length === 0) {
    const digest = joinSums(nodes[0], nodes[1]);
    return { digest, classes: nodes[NODE.classes], order: nodes[NODE.order], isCyclic: false };
  }
  const { own, edges } = networkOf(skeleton, cyclic, false);
  const digest = settle({ own, edges });
  for (let at = 0; at < cyclic.length; at++) {
    nodes[cyclic[at] * NODE.size + NODE.work] += WORK.numbered;
    nodes[cyclic[at] * NODE.size] = own[2 * at];
    nodes[cyclic[at] * NODE.size + 1] = own[2 * at + 1];
  }
  const settleWith = (word: number, edges: Int32Array) => {
    for (let at = 0; at < cyclic.length; at++) own[2 * at] += nodes[cyclic[at] * NODE.size + word];
    return settle({ own, edges }) | 0;
  };
  const { hasClasses, hasOrder } = skeleton;
  const classes = hasClasses ? settleWith(NODE.classes, edges) : 0;
  const order = hasOrder ? settleWith(NODE.order, networkOf(skeleton, cyclic, true).edges) : 0;
  return { digest, classes, order, isCyclic: true };
}
