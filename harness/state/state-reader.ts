import { InputError } from '../plumbing/input-error.js';
import { sharedBy } from './captures.js';
import { classPlacesOf } from './class-places.js';
import type { Classes } from './compare-classes.js';
import { FIELD_NAME } from './contents.js';
import { copyGraph, copyTree, isSmallTree } from './copies.js';
import { digestGraph, type GraphDigest, workOf } from './digest-graph.js';
import { Graph } from './graph.js';
import { useHiddenClasses } from './hidden-class.js';
import { Filter, filterState } from './ignore.js';
import { nextLayout, reading, Site } from './layouts.js';
import { joinSums } from './mixing.js';
import { patternOf } from './place.js';
import { readObject } from './read-object.js';
import { NODE, Skeleton } from './skeleton.js';
import { WORK } from './words.js';

export interface StateDigest {
  /** 53 bits of the data. With `classes`, it is equal for states that `diffState` finds equal. */
  digest: number;
  /** Of the order in its Maps and Sets, which `digest` is blind to. */
  order: number;
  /** Undefined if the state holds no instance of a class. */
  classes: Classes | undefined;
  /** What the reading costs, in units of about 10 ns. It is counted, and so the same on every machine. */
  work: number;
  /** Digests of the subnormal floats and doubles that the fold hid; 0 where there were none. */
  hiddenFloats: number;
  hiddenDoubles: number;
  /** Whether the state is no more than an empty object, or no value at all. */
  empty: boolean;
}

export interface ReadOptions {
  /** Compare bits, with no float fold. */
  exact: boolean;
  /** Patterns of the paths that are not read. */
  ignore?: readonly string[];
  /** Hears that a reading may take seconds, which are not the subject's. */
  onLarge?: () => void;
}

interface Reading extends GraphDigest {
  graph: Graph;
}

/** As many as a report has room for. */
const FUNCTIONS_MAX = 50;
const HEAVY_PATHS_MAX = 5;
/** A tree has no limits of its own, and cannot warn that it takes time. */
const TREE_WORK_MAX = 50_000;
/** A tree reads a shared object once for each path to it, so it may take only this much more than a graph. */
const TREE_GROWTH = 1.25;
/** A try that fails can cost as much as a reading. */
const GRAPHS_BETWEEN_TRIES = 64;

function totalWorkOf(skeleton: Skeleton): number {
  let work = 0;
  for (let node = 0; node < skeleton.count; node++) work += workOf(skeleton, node);
  return work;
}

/** Of no value at all, and of each sort of object that holds nothing. */
let emptyDigests: number[] | undefined;

/** Reads the states of one match, and changes none. Throws an InputError for what it cannot read. */
export class StateReader {
  /** Whether a plain object matches any class, as it does after a restore or repair. */
  mayBePlain = false;
  /** Patterns of the paths of functions that may change an object which was not compared. */
  readonly functions = new Set<string>();
  /** The patterns of `ignore` that have covered something. */
  readonly matched = new Set<string>();
  private readonly filter: Filter | undefined;
  private readonly skeleton: Skeleton;
  private readonly site = new Site();
  private treeWorkMax: number = WORK.smallMax;
  private graphsLeft = 0;
  private classPlaces: Int32Array | undefined;
  /** Paths are slow to spell, so functions are named only in the reading that first meets their key. */
  private readonly functionKeys = new Set<string>();

  constructor(options: ReadOptions) {
    useHiddenClasses();
    this.filter = Filter.of(options.ignore ?? []);
    this.skeleton = new Skeleton(options.exact, options.onLarge);
  }

  digest(state: unknown): StateDigest {
    emptyDigests ??= [undefined, null, {}, [], new Map(), new Set()].map(
      (empty) => this.read(empty, true).digest,
    );
    const read = this.readsWhole(state) ? undefined : this.read(state, false);
    const { digest, order, classes } = read ?? digestGraph(this.skeleton);
    const work = totalWorkOf(this.skeleton);
    if (read) this.planTrees(read, work);
    const { hasClasses, hiddenFloats, hiddenDoubles } = this.skeleton;
    this.classPlaces = hasClasses
      ? classPlacesOf(read?.graph, this.skeleton, this.classPlaces)
      : undefined;
    return {
      digest,
      order,
      classes: this.classPlaces && { digest: classes, places: this.classPlaces },
      work,
      hiddenFloats,
      hiddenDoubles,
      empty: emptyDigests.includes(digest),
    };
  }

  /** A digest for each part, such as `units.7`, by an id that is the same in any state. A graph has no parts. */
  digestParts(state: unknown): Map<string, number> {
    const digests = new Map<string, number>();
    const { graph, isCyclic } = this.read(state, true);
    if (isCyclic || !isSmallTree(graph)) return digests;
    copyTree(graph, false, (id, node) => {
      const words = this.skeleton.nodes.subarray(node * NODE.size);
      digests.set(id, joinSums(words[0] + words[NODE.classes] + words[NODE.order], words[1]));
      return true;
    });
    return digests;
  }

  /** A deep copy for `diffState`, with null for each part that is left out. */
  copy(state: unknown, partsLeftOut?: ReadonlySet<string>): unknown {
    const { graph, isCyclic } = this.read(state, true);
    if (isCyclic || !isSmallTree(graph)) return copyGraph(graph, this.mayBePlain);
    return copyTree(graph, this.mayBePlain, partsLeftOut && ((id) => partsLeftOut.has(id)));
  }

  /** The patterns of the objects that take most of a reading's work, each with its share, from 0 to 1. */
  heaviestPaths(state: unknown): { pattern: string; share: number }[] {
    const { graph } = this.read(state, true);
    const { skeleton } = this;
    const work = totalWorkOf(skeleton);
    const works = new Map<string, number>();
    for (let node = 0; node < skeleton.count; node++) {
      if (workOf(skeleton, node) === 0) continue;
      const pattern = patternOf(graph.placeOf(node)) || 'state';
      works.set(pattern, (works.get(pattern) ?? 0) + workOf(skeleton, node));
    }
    return Array.from(works, ([pattern, own]) => ({ pattern, share: own / work }))
      .sort((a, b) => b.share - a.share)
      .slice(0, HEAVY_PATHS_MAX);
  }

  private readsWhole(state: unknown): boolean {
    const { skeleton, site, treeWorkMax } = this;
    if (this.filter || treeWorkMax === 0) return false;
    return reading(() => skeleton.readWhole(state, site, treeWorkMax));
  }

  /** After a reading as a graph, decides whether the next is tried as one tree. */
  private planTrees({ isCyclic }: Reading, work: number): void {
    // It was no larger than it was allowed to be, so it shares much, or holds what only a node can.
    if (work <= this.treeWorkMax) this.graphsLeft = GRAPHS_BETWEEN_TRIES;
    const isTried = this.graphsLeft-- <= 0 && !isCyclic && work <= TREE_WORK_MAX;
    this.treeWorkMax = isTried ? Math.ceil(TREE_GROWTH * work) : 0;
  }

  private read(state: unknown, numbersAll: boolean): Reading {
    const onAllPaths = this.walk(state, numbersAll, false);
    if (onAllPaths.isCyclic || !onAllPaths.graph.sharesReady) return onAllPaths;
    // With no cycle, sharing must not decide what is ignored: another peer may hold two equal objects.
    try {
      const byPath = this.walk(state, numbersAll, true);
      if (!byPath.isCyclic) return byPath;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
    return this.walk(state, numbersAll, false);
  }

  private walk(state: unknown, numbersAll: boolean, ignoresByPath: boolean): Reading {
    return reading(() => {
      const { filter, matched, skeleton } = this;
      const filtered = filter && filterState(state, filter, matched, ignoresByPath);
      const root = filtered ? filtered.root : state;
      const graph = new Graph(root, { ready: filtered?.ready }, this.site);
      skeleton.read(graph, numbersAll);
      if (graph.functions.length > 0) this.namePassedOver(graph, root);
      const { digest, classes, order, isCyclic } = digestGraph(skeleton);
      return { graph, digest, classes, order, isCyclic };
    });
  }

  private namePassedOver(graph: Graph, root: unknown): void {
    const { functionKeys } = this;
    const keyOf = (name: string) => (functionKeys.has(name) || FIELD_NAME.test(name) ? name : '');
    const fresh = graph.functions.filter(({ name }) => !functionKeys.has(keyOf(name)));
    if (fresh.length === 0 || this.functions.size >= FUNCTIONS_MAX) return;
    for (const { name } of fresh) functionKeys.add(keyOf(name));
    const lacking = ({ numbers }: Graph) =>
      fresh.filter(({ made }) => sharedBy(made).some((one) => !numbers.has(one)));
    if (lacking(graph).length === 0) return;
    // The walk leaves small trees without numbers.
    const whole = new Graph(root, { ready: graph.options.ready });
    new Skeleton(true).read(whole, true);
    for (const { node, at } of lacking(whole)) {
      if (this.functions.size < FUNCTIONS_MAX)
        this.functions.add(patternOf(graph.placeOf(node, at)));
    }
  }
}

export const digestState = (state: unknown, options: ReadOptions): StateDigest =>
  new StateReader(options).digest(state);

/**
 * Visits what an object holds: its own, private and inherited fields, items, entries or members.
 * It calls no getter, and passes over what cannot be read. The key of an item or a member is its
 * index, and a built-in such as a Date holds one text or typed array, under the key 0.
 */
export function forEachChild(object: object, visit: (key: unknown, value: unknown) => void): void {
  let contents: ReturnType<typeof readObject>;
  try {
    contents = readObject(object, nextLayout(object), () => false);
  } catch {
    return;
  }
  const { keys, values } = contents;
  for (let at = 0; at < values.length; at++) visit(keys.length > 0 ? keys[at] : at, values[at]);
}
