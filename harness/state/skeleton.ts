// The one walk through a state. It leaves numbers: a hash of what each object holds itself, and the
// edges between objects. Its arrays serve one reading after another.
import { isObject, type TypedArray } from './built-ins.js';
import type { Contents } from './contents.js';
import { TypedArrayDigester, workOfTypedArray } from './digest-typed-array.js';
import { foldDouble } from './fold.js';
import type { Graph } from './graph.js';
import type { Layout } from './layout.js';
import { addShare, blend, extraOf, mix } from './mixing.js';
import { SmallTrees } from './small-trees.js';
import {
  double,
  doubleWords,
  indexLowOf,
  keyLowOf,
  MEMBER,
  saltOf,
  WORK,
  wordsOf,
} from './words.js';

/** A node's words start with two for its data. */
export const NODE = { classes: 2, order: 3, work: 4, firstEdge: 5, size: 6 } as const;
/** An edge's words start with the node that it leads to. Only a member has a position, from 1. */
export const EDGE = { keyLow: 1, keyHigh: 2, position: 3, size: 4 } as const;

/** Later nodes share them, which costs no more than a search for the layout. */
const HINTS = 64;

/** Adds a child that leads to no cycle, whose words start at `to`, to the node whose words start at `from`. */
export function foldChild(
  nodes: Int32Array,
  from: number,
  words: Int32Array,
  to: number,
  keyLow: number,
  keyHigh: number,
  position: number,
): void {
  // With the key's bits turned over, no object passes for a plain value.
  addShare(nodes, from, 1, keyLow, ~keyHigh, words[to], words[to + 1]);
  const classes = words[to + NODE.classes];
  const order = words[to + NODE.order];
  if ((classes | order | position) === 0) return;
  const child = mix(blend(keyLow, words[to]) ^ classes);
  if (classes !== 0) nodes[from + NODE.classes] += child;
  if ((order | position) !== 0) nodes[from + NODE.order] += mix(blend(child ^ order, position));
}

function grown(words: Int32Array): Int32Array {
  const larger = new Int32Array(2 * words.length);
  larger.set(words);
  return larger;
}

export class Skeleton {
  /** The node after the last has a first edge too. */
  nodes: Int32Array = new Int32Array(2 * NODE.size);
  edges: Int32Array = new Int32Array(4 * EDGE.size);
  count = 0;
  hasClasses = false;
  /** Whether any Map or Set has two entries. */
  hasOrder = false;
  /** Digests of the subnormals that the fold hid. */
  hiddenFloats = 0;
  hiddenDoubles = 0;
  readonly smallTrees: SmallTrees;
  private numbersAll = false;
  /** For each node with no layout, by its number, which is mostly the same from reading to reading. */
  private readonly hints: (Layout | undefined)[] = Array.from({ length: HINTS }, () => undefined);
  private edgesEnd = 0;
  private readonly typedArrays: TypedArrayDigester;

  constructor(private readonly exact: boolean) {
    this.typedArrays = new TypedArrayDigester(exact);
    this.smallTrees = new SmallTrees(exact, this.typedArrays);
  }

  /** @param numbersAll Whether every object must become a node, as it must for a copy. */
  read(graph: Graph, numbersAll: boolean): void {
    this.numbersAll = numbersAll;
    this.smallTrees.instances = [];
    this.smallTrees.excepted = graph.options.ready;
    this.count = this.edgesEnd = this.hiddenFloats = this.hiddenDoubles = 0;
    this.hasClasses = this.hasOrder = false;
    this.typedArrays.startReading();
    for (let contents = graph.readNext(); contents; contents = graph.readNext()) {
      const start = this.count++ * NODE.size;
      if (start + 2 * NODE.size > this.nodes.length) this.nodes = grown(this.nodes);
      const { kind, values, type } = contents;
      const { nodes } = this;
      nodes[start] = nodes[start + 1] = nodes[start + NODE.order] = 0;
      nodes[start + NODE.classes] = type ? type.id : 0;
      nodes[start + NODE.work] =
        kind === 'object' || kind === 'array' ? WORK.object : WORK.numbered;
      if (kind === 'leaf' && isObject(values[0]))
        this.addTypedArray(start, values[0] as TypedArray);
      else this.addValues(start, contents, graph);
      nodes[start + NODE.size + NODE.firstEdge] = this.edgesEnd;
      if (type) this.hasClasses = true;
    }
    this.hasClasses ||= this.smallTrees.instances.length > 0;
    this.nodes[NODE.work] += WORK.filtered * (graph.options.ready?.size ?? 0);
    this.smallTrees.excepted = undefined;
  }

  private addTypedArray(start: number, array: TypedArray): void {
    const { nodes } = this;
    const sums = this.typedArrays.sumsOf(array);
    nodes[start] = sums[0];
    nodes[start + 1] = sums[1];
    nodes[start + NODE.work] = workOfTypedArray(array);
    if (array instanceof Float32Array) this.hiddenFloats = (this.hiddenFloats + sums[2]) | 0;
    else this.hiddenDoubles = (this.hiddenDoubles + sums[2]) | 0;
  }

  private addValues(start: number, contents: Contents, graph: Graph): void {
    const { kind, keys, values, layout } = contents;
    const { nodes, smallTrees, exact } = this;
    const hints = layout ? layout.hints : this.hints;
    const node = this.count - 1;
    const { length } = values;
    const isOrdered = length > 1 && (kind === 'map' || kind === 'set');
    let main = saltOf(kind, length);
    let extra = 0;
    let order = 0;
    let work = length;
    for (let at = 0; at < length; at++) {
      let value = values[at];
      if (typeof value === 'function' || typeof value === 'symbol')
        value = graph.replace(value, at);
      let keyLow = MEMBER;
      let keyHigh = 0;
      if (layout !== undefined) {
        keyLow = layout.keyWords[2 * at];
        keyHigh = layout.keyWords[2 * at + 1];
      } else if (kind === 'array') {
        keyLow = indexLowOf(at);
        keyHigh = at;
      } else if (kind === 'object' || kind === 'map') {
        let key = keys[at];
        if (typeof key === 'function' || typeof key === 'symbol') key = graph.replace(key, ~at);
        if (isObject(key)) {
          value = [key, value];
        } else {
          const words = wordsOf(key, exact);
          keyLow = keyLowOf(words);
          keyHigh = words.high;
        }
      }

      let low = 0;
      let high = 0;
      if (typeof value === 'number' && value * value > 0) {
        double[0] = value;
        low = doubleWords[0];
        high = doubleWords[1];
      } else if (typeof value === 'object' && value !== null) {
        const position = isOrdered ? at + 1 : 0;
        // A member's path is made of its data, which is not known yet.
        const maySkip = !this.numbersAll && keyLow !== MEMBER;
        if (!maySkip || !smallTrees.read(value, hints, layout ? at : node % HINTS, node, keyLow)) {
          this.addEdge(graph.link(value, at), keyLow, keyHigh, position);
          continue;
        }
        const { sums } = smallTrees;
        work += smallTrees.work;
        if ((sums[NODE.classes] | position) !== 0) {
          foldChild(nodes, start, sums, 0, keyLow, keyHigh, position);
          continue;
        }
        low = sums[0];
        high = ~sums[1];
      } else if (value === undefined && kind === 'object') {
        continue;
      } else if (value !== 0 || exact) {
        ({ low, high } = wordsOf(value, exact));
        if (typeof value === 'number' && !exact && foldDouble(value) === 0) {
          this.hiddenDoubles = (this.hiddenDoubles + keyLowOf(wordsOf(value, true))) | 0;
        }
        if (typeof value === 'string') work += (value.length / WORK.textUnits) | 0;
      }
      // `addShare`, with the sums in variables.
      const blended = blend(keyLow, low);
      const share = mix(((high ^ keyHigh) + blended) | 0);
      main = (main + share) | 0;
      extra = (extra + extraOf(blended, share)) | 0;
      if (isOrdered) order = (order + mix(blend(share, at))) | 0;
    }
    nodes[start] += main;
    nodes[start + 1] += extra;
    nodes[start + NODE.order] += order;
    nodes[start + NODE.work] += work;
    if (isOrdered) this.hasOrder = true;
  }

  private addEdge(to: number, keyLow: number, keyHigh: number, position: number): void {
    const start = this.edgesEnd;
    if (start === this.edges.length) this.edges = grown(this.edges);
    const { edges } = this;
    edges[start] = to;
    edges[start + EDGE.keyLow] = keyLow;
    edges[start + EDGE.keyHigh] = keyHigh;
    edges[start + EDGE.position] = position;
    this.edgesEnd += EDGE.size;
  }
}
