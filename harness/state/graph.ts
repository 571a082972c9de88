// Reads state as a graph: each object once, nearest to the root first.

import { InputError } from '../plumbing/input-error.js';
import { grouped } from '../plumbing/text.js';
import { isObject } from './built-ins.js';
import {
  type Contents,
  FIELD_NAME,
  LARGE,
  Refusal,
  STATE_VALUES_MAX,
  standInFor,
  TOO_MANY_VALUES,
} from './contents.js';
import { type Pending, readIgnoring, segmentOf } from './ignore.js';
import { below, type Place, pathOf, patternOf } from './place.js';
import { readObject } from './read-object.js';

/** Stands for an object among keys and values. Those of a leaf are themselves. */
export interface Link {
  node: number;
}

export interface Graph {
  /** The first is a list of one, which holds the state. */
  nodes: Contents[];
  links: Map<object, Link>;
  /** Patterns of the paths at which functions were passed over. */
  functions: Set<string>;
}

interface GraphOptions {
  ignore?: { pending: Pending; matched: Set<string> };
  objectsMax?: number;
  onLarge?: () => void;
}

/** Each takes some microseconds and some hundred bytes. */
const OBJECTS_MAX = 500_000;
const FUNCTIONS_MAX = 50;
const TOO_MANY_OBJECTS = new Refusal(
  `passes the limit of ${grouped(OBJECTS_MAX)} linked objects, or of ${grouped(STATE_VALUES_MAX)} values,`,
  'Put bulk numbers in typed arrays, and use ids in place of references.',
);

/**
 * What is pending at each object that a pattern leads through. Endless paths lead to an object in a
 * cycle, so a field that is ignored on one of them is ignored on all.
 */
function pendingByObject(
  state: unknown,
  atRoot: Pending,
  matched: Set<string>,
): Map<object, Pending> {
  const pendings = new Map<object, Pending>();
  const visit = (object: unknown, pending: Pending | undefined) => {
    if (!isObject(object) || !pending) return;
    const known = pendings.get(object) ?? [];
    const added = pending.filter(({ pattern, rest }) =>
      known.every((other) => other.pattern !== pattern || other.rest.length !== rest.length),
    );
    if (added.length === 0) return;
    pendings.set(object, [...known, ...added]);
    try {
      const { contents, below } = readIgnoring(object, [...known, ...added], matched);
      for (const [at, next] of below.entries()) visit(contents.values[at], next);
    } catch {
      // The walk itself meets this again, with its path.
    }
  };
  visit(state, atRoot);
  return pendings;
}

/** Throws an InputError, with the path, for what cannot be read. */
export function readGraph(state: unknown, options: GraphOptions): Graph {
  const { ignore, objectsMax = OBJECTS_MAX, onLarge } = options;
  let isLarge = false;
  const graph: Graph = { nodes: [], links: new Map(), functions: new Set() };
  const pendings = ignore && pendingByObject(state, ignore.pending, ignore.matched);
  const objects: object[] = [[state]];
  /** For each object, the node that first led to it, and its place there: negative for a key. */
  const parents = [0];
  const slots = [0];
  const places = new Map<number, Place | undefined>();
  let count = 0;
  let [node, slot]: [number, number | undefined] = [0, undefined];

  function stepTo(place: Place | undefined, parent: number, at: number): Place | undefined {
    if (parent === 0) return undefined;
    const contents = graph.nodes[parent];
    const segment = at < 0 ? '(key)' : segmentOf(contents, at);
    if (segment === undefined)
      return below(place, contents.kind === 'set' ? '(member)' : '(entry)', true);
    return below(
      place,
      segment,
      at >= 0 && (contents.kind !== 'object' || !FIELD_NAME.test(segment)),
    );
  }

  function placeOf(target: number, at: number | undefined): Place | undefined {
    const chain = [];
    let known = target;
    for (; known > 0 && !places.has(known); known = parents[known]) chain.push(known);
    let place = places.get(known);
    for (const step of chain.reverse()) {
      place = stepTo(place, parents[step], slots[step]);
      places.set(step, place);
    }
    return at === undefined ? place : stepTo(place, target, at);
  }

  function link(value: unknown, at: number): unknown {
    if (isObject(value)) {
      let known = graph.links.get(value);
      if (known) return known;
      known = { node: objects.push(value) - 1 };
      if (known.node > objectsMax) throw TOO_MANY_OBJECTS;
      parents.push(node);
      slots.push(at);
      graph.links.set(value, known);
      return known;
    }
    if (typeof value !== 'function' && typeof value !== 'symbol') return value;
    slot = at;
    const standIn = standInFor(value);
    if (standIn === undefined && graph.functions.size < FUNCTIONS_MAX) {
      graph.functions.add(patternOf(placeOf(node, at)));
    }
    slot = undefined;
    // As a key or a member it still takes up a place of its own.
    return standIn ?? (at < 0 || graph.nodes[node].kind === 'set' ? link({}, at) : undefined);
  }

  try {
    for (; node < objects.length; node++) {
      const pending = pendings?.get(objects[node]);
      const read =
        pending && ignore
          ? readIgnoring(objects[node], pending, ignore.matched).contents
          : readObject(objects[node]);
      const { kind, keys, values, type } = read;
      const contents = { kind, keys, values, type };
      graph.nodes.push(contents);
      count += values.length;
      if (count > LARGE && !isLarge) onLarge?.();
      isLarge = count > LARGE;
      if (count > STATE_VALUES_MAX) throw TOO_MANY_VALUES;
      if (kind === 'leaf') continue;
      const linked = [];
      for (let at = 0; at < values.length; at++) linked.push(link(values[at], at));
      contents.values = linked;
      if (kind === 'map') contents.keys = keys.map((key, at) => link(key, ~at));
    }
  } catch (error) {
    const { problem, advice, key } =
      error instanceof Refusal
        ? error
        : new Refusal(
            `holds an object that throws when it is read (${error})`,
            'Return plain data in its place.',
          );
    const place = placeOf(node, slot);
    const path = pathOf(key === undefined ? place : below(place, key, false));
    throw new InputError(`state() ${problem}${path && ` at ${path}`}. ${advice}`);
  }
  return graph;
}
