// A copy of state is plain data that survives a structured clone. For a plain tree it is just that
// tree. A graph is a flat list, since cloning a long chain would overflow the stack.
import { copyOfTypedArray, isObject, isTypedArray } from './built-ins.js';
import type { ClassName } from './class-of.js';
import { type Contents, standInFor } from './contents.js';
import type { Link } from './graph.js';
import { type Pending, readIgnoring, segmentOf } from './ignore.js';
import { below, type Place, pathOf } from './place.js';
import { readObject } from './read-object.js';

const MARK = 'lockcheck copy of state';
const SHOWN_DEPTH_MAX = 64;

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

/** Gives what is to stand for a part of state, or undefined to have it copied. */
export type ReplacePart = (
  part: unknown,
  id: string,
  pending: Pending | undefined,
) => null | undefined;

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

/** For a state that is known to be a readable tree. A part lies two levels down, as `units.7` does. */
export function copyTree(
  state: unknown,
  atRoot: Pending | undefined,
  mayBePlain: boolean,
  replacePart?: ReplacePart,
): unknown {
  const classes = new Map<object, ClassName>();
  const matched = new Set<string>();

  function copy(value: unknown, pending: Pending | undefined, ids: string[] | undefined): unknown {
    if (ids?.length === 2 && replacePart?.(value, JSON.stringify(ids), pending) === null)
      return null;
    if (!isObject(value)) return standInFor(value);
    const { contents, below } = pending
      ? readIgnoring(value, pending, matched)
      : { contents: readObject(value), below: undefined };
    const { kind, keys, type } = contents;
    const target = emptyFor(contents);
    fill(target, contents, (child, at) => {
      if (at < 0 || kind === 'set') {
        // A function still takes up a place of its own.
        return copy(child, below?.[at], undefined) ?? (typeof child === 'function' ? {} : child);
      }
      const name =
        ids && ids.length < 2 && child !== undefined ? segmentOf(contents, at) : undefined;
      const id =
        ids && name !== undefined ? [...ids, `${kind} ${typeof keys[at]} ${name}`] : undefined;
      return copy(child, below?.[at], id);
    });
    if (type && isObject(target)) classes.set(target, type);
    return target;
  }

  const root = copy(state, atRoot, replacePart && []);
  return classes.size > 0 || mayBePlain ? { [MARK]: true, mayBePlain, root, classes } : root;
}

export function copyGraph(nodes: Contents[], mayBePlain: boolean): unknown {
  const copied = nodes.map((node) =>
    node.kind === 'leaf' ? { ...node, values: [emptyFor(node)] } : node,
  );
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
    return depth >= SHOWN_DEPTH_MAX ? '(too deep to show)' : undefined;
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
