// A copy of state is plain data that survives a structured clone. For a plain tree it is just that
// tree. A graph is a flat list, since cloning a long chain would overflow the stack.
import { copyOfTypedArray, isObject, isTypedArray } from './built-ins.js';
import type { ClassName } from './class-of.js';
import { type Contents, contentsOf, STATE_VALUES_MAX } from './contents.js';
import type { Graph } from './graph.js';
import { segmentOf } from './ignore.js';
import { below, type Place, pathOf } from './place.js';

const MARK = 'lockcheck copy of state';
const DEPTH_MAX = 64;
/** Sharing multiplies paths with each level, so many objects far down are a sign of it. */
const DEEP = 10;
const DEEP_OBJECTS_MAX = 10_000;

/** Stands for an object among the keys and values of a flat copy. Those of a leaf are themselves. */
interface Link {
  node: number;
}

/** A copy as linked plain data. */
export interface OpenCopy {
  root: unknown;
  classes: Map<object, ClassName>;
  /** Whether it may have cycles. */
  isGraph: boolean;
  /** Whether a plain object in it matches any class. */
  mayBePlain: boolean;
}

type Packed = { [MARK]: true; mayBePlain: boolean } & (
  | { nodes: Contents[] }
  | Pick<OpenCopy, 'root' | 'classes'>
);

/** Whether to copy a part as null. A part is an object two levels down, as `units.7` is. */
type LeavesOut = (id: string, node: number) => boolean;

function emptyFor({ kind, values }: Contents): unknown {
  if (kind === 'leaf') return isTypedArray(values[0]) ? copyOfTypedArray(values[0]) : values[0];
  if (kind === 'object') return {};
  return kind === 'array' ? [] : kind === 'map' ? new Map() : new Set();
}

function fill(
  target: unknown,
  contents: Contents,
  child: (value: unknown, at: number) => unknown,
): void {
  const { kind, keys, values } = contents;
  for (let at = 0; kind !== 'leaf' && at < values.length; at++) {
    const value = child(values[at], at);
    if (kind === 'array') (target as unknown[]).push(value);
    else if (kind === 'set') (target as Set<unknown>).add(value);
    else if (kind === 'map') (target as Map<unknown, unknown>).set(child(keys[at], ~at), value);
    else if (value === undefined) continue;
    else if (keys[at] !== '__proto__')
      (target as Record<string, unknown>)[keys[at] as string] = value;
    else
      Object.defineProperty(target, '__proto__', {
        value,
        enumerable: true,
        configurable: true,
        writable: true,
      });
  }
}

/** Whether a state with no cycles stays small when each object is copied for each path to it. */
export function isSmallTree({ nodes, numbers }: Graph): boolean {
  let [values, deepObjects] = [0, 0];
  let level = new Map([[0, 1]]);
  for (let depth = 0; level.size > 0; depth++) {
    const next = new Map<number, number>();
    for (const [node, paths] of level) {
      const contents = nodes[node];
      values += paths * contents.values.length;
      if (depth > DEEP) deepObjects += paths;
      if (contents.kind === 'leaf') continue;
      for (const child of [...contents.keys, ...contents.values].filter(isObject)) {
        const to = numbers.get(child) as number;
        next.set(to, (next.get(to) ?? 0) + paths);
      }
    }
    if (depth > DEPTH_MAX || deepObjects > DEEP_OBJECTS_MAX || values > STATE_VALUES_MAX)
      return false;
    level = next;
  }
  return true;
}

export function copyTree(
  { nodes, numbers }: Graph,
  mayBePlain: boolean,
  leavesOut?: LeavesOut,
): unknown {
  const classes = new Map<object, ClassName>();

  function copy(value: unknown, ids: string[] | undefined): unknown {
    if (!isObject(value)) return value;
    const node = numbers.get(value) as number;
    if (ids?.length === 2 && leavesOut?.(JSON.stringify(ids), node)) return null;
    const contents = nodes[node];
    const { kind, keys, type } = contents;
    const target = emptyFor(contents);
    fill(target, contents, (child, at) => {
      if (!ids || ids.length === 2 || at < 0 || !isObject(child)) return copy(child, undefined);
      const name = segmentOf(contents, at);
      return copy(
        child,
        name === undefined ? name : [...ids, `${kind} ${typeof keys[at]} ${name}`],
      );
    });
    if (type && isObject(target)) classes.set(target, type);
    return target;
  }

  const root = copy(nodes[0].values[0], leavesOut && []);
  return classes.size > 0 || mayBePlain ? { [MARK]: true, mayBePlain, root, classes } : root;
}

export function copyGraph({ nodes, numbers }: Graph, mayBePlain: boolean): unknown {
  const link = (value: unknown) => (isObject(value) ? { node: numbers.get(value) } : value);
  const copied = nodes.map((node) => {
    const { kind, keys, values, type } = node;
    const held = kind === 'leaf' ? [emptyFor(node)] : Array.from(values, link);
    return contentsOf(kind, kind === 'map' ? keys.map(link) : keys, held, type);
  });
  return { [MARK]: true, mayBePlain, nodes: copied };
}

/** @param cut Gives what is to stand for a link, or undefined to follow it. */
function build(nodes: Contents[], cut?: (from: number, at: number, to: number) => unknown) {
  const built = nodes.map((node) => (node.kind === 'leaf' ? node.values[0] : emptyFor(node)));
  const classes = new Map<object, ClassName>();
  for (const [from, node] of nodes.entries()) {
    fill(built[from], node, (value, at) =>
      isObject(value)
        ? (cut?.(from, at, (value as Link).node) ?? built[(value as Link).node])
        : value,
    );
    if (node.type && isObject(built[from])) classes.set(built[from] as object, node.type);
  }
  return { root: (built[0] as unknown[])[0], classes };
}

const isPacked = (copy: unknown): copy is Packed => isObject(copy) && MARK in copy;

/** Takes a copy, or any tree of plain data. */
export function openCopy(copy: unknown): OpenCopy {
  if (!isPacked(copy)) return { root: copy, classes: new Map(), isGraph: false, mayBePlain: false };
  const { root, classes } = 'nodes' in copy ? build(copy.nodes) : copy;
  return { root, classes, isGraph: 'nodes' in copy, mayBePlain: copy.mayBePlain };
}

/** Each object of a graph stands at its shortest path, and a text that names that path elsewhere. */
function unfold(nodes: Contents[]) {
  const places = new Map<number, { place: Place | undefined; depth: number }>();
  return build(nodes, (from, at, to) => {
    const known = places.get(to);
    if (nodes[to].kind === 'leaf') return undefined;
    if (known) return `(same as ${pathOf(known.place) || 'state'})`;
    const { place, depth } = places.get(from) ?? { place: undefined, depth: 0 };
    const key = (at < 0 ? '(key)' : segmentOf(nodes[from], at)) ?? '(member)';
    places.set(to, { place: from === 0 ? undefined : below(place, key, false), depth: depth + 1 });
    return depth >= DEPTH_MAX ? '(too deep to show)' : undefined;
  });
}

/** A copy as a plain tree, to be shown. With `showsClasses`, each instance has a field `(class)`. */
export function treeToShow(copy: unknown, showsClasses: boolean): unknown {
  if (!isPacked(copy)) return copy;
  if (!('nodes' in copy) && !showsClasses) return copy.root;
  const { root, classes } = 'nodes' in copy ? unfold(copy.nodes) : structuredClone(copy);
  if (showsClasses)
    for (const [instance, { text }] of classes) Reflect.set(instance, '(class)', text);
  return root;
}
