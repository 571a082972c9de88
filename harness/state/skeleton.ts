// The one walk through a state. It leaves numbers: a hash of what each node holds itself, and the
// edges between nodes. Its arrays serve one reading after another.
//
// Most objects are small trees, such as a position. To number one costs several times as much as to
// read it, and sharing does not count. So each is first summed in place, which gives what `foldTrees`
// would, and becomes a node only if it is large, in a cycle or unusual. A state with no cycles and
// little sharing can be summed whole in that way.
import { isObject, type TypedArray } from './built-ins.js';
import { compileLayout, DEPTH_MAX } from './compile-layout.js';
import type { Contents } from './contents.js';
import { BLOCK_BYTES, TypedArrayDigester, workOfTypedArray } from './digest-typed-array.js';
import { foldDouble } from './fold.js';
import type { Graph } from './graph.js';
import { layoutAt, Site } from './layouts.js';
import { blend, classShare, extraOf, mix, orderShare, PATH_FACTOR, sums } from './mixing.js';
import { readObject } from './read-object.js';
import {
  double,
  doubleWords,
  INDEX_FACTOR,
  keyLowOf,
  MEMBER,
  saltOf,
  WORK,
  type Words,
  wordsOf,
} from './words.js';

/** A node's words start with two for its data. */
export const NODE = { classes: 2, order: 3, work: 4, firstEdge: 5, size: 6 } as const;
/** An edge's words start with the node that it leads to. Only a member has a position, from 1. */
export const EDGE = { keyLow: 1, keyHigh: 2, position: 3, size: 4 } as const;

/** Any later, and the engine would first spend its time on optimising the general loop. */
export const USES_BEFORE_COMPILING = 50;
/** Where an object was no small tree, the next ones mostly are none either, and each try is wasted. */
const SKIPS = 32;
/** From this many values on, a reading can take long enough for a watchdog to notice. */
const SLOW_VALUES = 50_000;

const HAS_GETTER = new Error('Only a node may call a getter.');

/** A try may be repeated, and whether it is made depends on earlier states. A getter could show that. */
function refuseGetter(): never {
  throw HAS_GETTER;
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
  /** For each instance of a class in a tree: the node that this hangs from, the path from there, and its id. */
  instances: number[] = [];
  /** Of the node, or the tree, that is being summed. */
  work = 0;
  /** The most that a tree may take. */
  workMax = 0;
  /** Whether that tree is the whole state. */
  isWhole = false;
  /** Objects that `ignore` has a say in. */
  excepted: ReadonlyMap<object, unknown> | undefined = undefined;
  private edgesEnd = 0;
  private listedValues = 0;
  /** Those that were listed and found too large, which many others may share. */
  private readonly large = new Set<object>();
  private readonly typedArrays: TypedArrayDigester;

  constructor(
    private readonly exact: boolean,
    private readonly onLarge?: () => void,
  ) {
    this.typedArrays = new TypedArrayDigester(exact);
  }

  /** Reads a state as one tree, with no graph. False if it is none, or takes more work than this. */
  readWhole(state: unknown, site: Site, workMax: number): boolean {
    this.start(workMax, true, undefined);
    const isTree = this.addTree([state], site, 0);
    if (isTree) this.endNode();
    return isTree;
  }

  /** @param numbersAll Whether every object must become a node, as it must for a copy. */
  read(graph: Graph, numbersAll: boolean): void {
    this.start(numbersAll ? 0 : WORK.smallMax, false, graph.options.ready);
    this.typedArrays.startReading();
    for (let contents = graph.readNext(); contents; contents = graph.readNext()) {
      this.noteListed(contents);
      this.add(contents, graph.sites[this.count], 0, graph);
      this.endNode();
      if (contents.type) this.hasClasses = true;
    }
    this.nodes[NODE.work] += WORK.filtered * (this.excepted?.size ?? 0);
    this.excepted = undefined;
  }

  private start(workMax: number, isWhole: boolean, excepted: Skeleton['excepted']): void {
    this.workMax = workMax;
    this.isWhole = isWhole;
    this.excepted = excepted;
    if (this.instances.length > 0) this.instances = [];
    if (this.large.size > 0) this.large.clear();
    this.count = this.edgesEnd = this.work = this.hiddenFloats = this.hiddenDoubles = 0;
    this.listedValues = 0;
    this.hasClasses = this.hasOrder = false;
  }

  private noteListed({ values }: Contents): void {
    const before = this.listedValues;
    this.listedValues += values.length;
    if (this.listedValues > SLOW_VALUES && before <= SLOW_VALUES) this.onLarge?.();
  }

  private endNode(): void {
    const start = this.count++ * NODE.size;
    if (start + 2 * NODE.size > this.nodes.length) this.nodes = grown(this.nodes);
    const { nodes } = this;
    for (let word = 0; word < NODE.work; word++) nodes[start + word] = sums[word];
    nodes[start + NODE.work] = this.work;
    nodes[start + NODE.size + NODE.firstEdge] = this.edgesEnd;
    this.work = 0;
    this.hasClasses ||= this.instances.length > 0;
  }

  /** Leaves the sums of an object, and is true, if it is small enough for the tree that is being summed. */
  addTree(object: object, site: Site, depth: number): boolean {
    if (!this.isWhole && (site.skips > 0 || this.excepted?.has(object))) return false;
    if (this.large.size > 0 && this.large.has(object)) return false;
    let contents: Contents;
    try {
      const layout = layoutAt(object, site);
      if (layout?.compiled !== undefined) return layout.compiled(this, object, site, depth);
      if (layout?.kind === 'leaf') return this.addTypedArray(object as TypedArray, 0, false);
      if (layout && ++layout.uses === USES_BEFORE_COMPILING)
        layout.compiled = compileLayout(layout);
      contents = readObject(object, layout, refuseGetter);
      if (contents.values.length > this.workMax) {
        this.large.add(object);
        this.noteListed(contents);
      }
    } catch {
      // The graph meets this again, and knows the path.
      return false;
    }
    if (!this.add(contents, site, depth, undefined)) return false;
    if (contents.type) this.instances.push(this.count, 0, contents.type.id);
    return true;
  }

  /** Puts the latest tree under a key: its instances, from the first, and its shares of classes and order. */
  hang(first: number, keyLow: number, position: number): void {
    const { instances } = this;
    const step = keyLow === MEMBER ? sums[0] : keyLow;
    for (let at = first + 1; at < instances.length; at += 3) {
      instances[at] = (step + Math.imul(instances[at], PATH_FACTOR)) | 0;
    }
    const named = blend(keyLow, sums[0]);
    sums[NODE.order] = orderShare(named, sums[NODE.classes], sums[NODE.order], position);
    sums[NODE.classes] = classShare(named, sums[NODE.classes]);
  }

  /** For a plain value in a tree. Undefined for one that only a node can hold. */
  wordsIfUsual(value: unknown): Words | undefined {
    if (typeof value === 'function' || typeof value === 'symbol') return undefined;
    if (this.hides(value)) return undefined;
    if (typeof value === 'string') this.work += (value.length / WORK.textUnits) | 0;
    return this.work > this.workMax ? undefined : wordsOf(value, this.exact);
  }

  /** What the fold hides is counted once for each object, and so only in nodes. */
  private hides(value: unknown): boolean {
    return typeof value === 'number' && !this.exact && value !== 0 && foldDouble(value) === 0;
  }

  /** Whether an object that a node holds is a small tree. */
  private tryTree(object: object, site: Site): boolean {
    if (this.workMax === 0) return false;
    const { work, instances } = this;
    const { length } = instances;
    this.work = 0;
    const isTree = site.skips === 0 && this.addTree(object, site, 0);
    this.work = isTree ? work + this.work : work;
    if (isTree) return true;
    if (instances.length > length) instances.length = length;
    site.skips = (site.skips || SKIPS) - 1;
    return false;
  }

  private addTypedArray(array: TypedArray, id: number, isNode: boolean): boolean {
    this.work += workOfTypedArray(array);
    if (!isNode && (this.work > this.workMax || array.byteLength > BLOCK_BYTES)) return false;
    const hidden = this.typedArrays.digest(array);
    sums[NODE.classes] = id;
    sums[NODE.order] = 0;
    if (!isNode) return hidden === 0;
    if (array instanceof Float32Array) this.hiddenFloats = (this.hiddenFloats + hidden) | 0;
    else this.hiddenDoubles = (this.hiddenDoubles + hidden) | 0;
    return true;
  }

  /** Leaves the sums of the graph's latest node, or with no graph does the work of `addTree`. */
  private add(contents: Contents, site: Site, depth: number, graph: Graph | undefined): boolean {
    const { kind, keys, values, layout } = contents;
    const { exact, instances } = this;
    const { length } = values;
    let classes = contents.type ? contents.type.id : 0;
    if (kind === 'leaf' && isObject(values[0]))
      return this.addTypedArray(values[0] as TypedArray, classes, graph !== undefined);
    this.work += length + (kind === 'object' || kind === 'array' ? WORK.object : WORK.numbered);
    if (!graph && (this.work > this.workMax || depth > DEPTH_MAX)) return false;
    const isOrdered = length > 1 && (kind === 'map' || kind === 'set');
    if (isOrdered) this.hasOrder = true;
    let main = saltOf(kind, length);
    let extra = 0;
    let order = 0;
    for (let at = 0; at < length; at++) {
      let value = values[at];
      if (typeof value === 'function' || typeof value === 'symbol') {
        if (!graph) return false;
        value = graph.replace(value, at);
      }
      let keyLow = MEMBER;
      let keyHigh = 0;
      if (layout !== undefined) {
        keyLow = layout.keyWords[2 * at];
        keyHigh = layout.keyWords[2 * at + 1];
      } else if (kind === 'array') {
        keyLow = Math.imul(at + 1, INDEX_FACTOR);
        keyHigh = at;
      } else if (kind === 'object' || kind === 'map') {
        let key = keys[at];
        if (typeof key === 'function' || typeof key === 'symbol') {
          if (!graph) return false;
          key = graph.replace(key, ~at);
        }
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
        site.items ??= new Site();
        const below = layout ? layout.sites[at] : site.items;
        const first = instances.length;
        const before = this.work;
        if (graph) {
          if (!this.tryTree(value, below)) {
            this.addEdge(graph.link(value, at, below), keyLow, keyHigh, position);
            continue;
          }
        } else if (!this.addTree(value, below, depth + 1)) return false;
        // A graph would have numbered it.
        if (this.work - before > WORK.smallMax) this.work += WORK.numbered;
        low = sums[0];
        // With these bits turned over, no object passes for a plain value.
        high = ~sums[1];
        if ((sums[NODE.classes] | sums[NODE.order] | position) !== 0) {
          this.hang(first, keyLow, position);
          classes = (classes + sums[NODE.classes]) | 0;
          order = (order + sums[NODE.order]) | 0;
        }
      } else if (value === undefined && kind === 'object') {
        continue;
      } else if (value !== 0 || exact) {
        if (typeof value === 'string') this.work += (value.length / WORK.textUnits) | 0;
        if (!graph && (this.work > this.workMax || this.hides(value))) return false;
        if (this.hides(value)) {
          this.hiddenDoubles = (this.hiddenDoubles + keyLowOf(wordsOf(value, true))) | 0;
        }
        ({ low, high } = wordsOf(value, exact));
      }
      // `addShare`, with the sums in variables.
      const blended = blend(keyLow, low);
      const share = mix(((high ^ keyHigh) + blended) | 0);
      main = (main + share) | 0;
      extra = (extra + extraOf(blended, share)) | 0;
      if (isOrdered && !isObject(value)) order = (order + mix(blend(share, at))) | 0;
    }
    sums[0] = main;
    sums[1] = extra;
    sums[NODE.classes] = classes;
    sums[NODE.order] = order;
    return true;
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
