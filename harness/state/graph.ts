// A state as a graph: each object once, nearest to the root first, with the path that led to it.
import { InputError } from '../plumbing/input-error.js';
import { grouped } from '../plumbing/text.js';
import { Refusal } from './built-ins.js';
import {
  type Contents,
  FIELD_NAME,
  STATE_VALUES_MAX,
  standInFor,
  TOO_MANY_VALUES,
} from './contents.js';
import { type FilteredState, segmentOf } from './ignore.js';
import { layoutAt, Site } from './layouts.js';
import { below, type Place, pathOf } from './place.js';
import { readObject } from './read-object.js';

interface GraphOptions {
  ready?: FilteredState['ready'];
  objectsMax?: number;
}

/** Each takes some hundred bytes during a reading. */
const OBJECTS_MAX = 2_000_000;
const TOO_MANY_OBJECTS = new Refusal(
  `passes the limit of ${grouped(OBJECTS_MAX)} objects`,
  'Put bulk numbers in typed arrays.',
);

/** Whoever walks it asks for the next node, and links the objects that the node holds. */
export class Graph {
  /** The first is a list of one, which holds the state. */
  readonly nodes: Contents[] = [];
  readonly numbers = new Map<object, number>();
  /** Whether several paths lead to an object that was read beforehand. */
  sharesReady = false;
  /** Each with its field's name, if it has one. A negative `at` stands for a key. */
  readonly functions: { made: object; name: string; node: number; at: number }[] = [];
  readonly sites: Site[];
  private readonly objects: object[];
  /** For each node, the one that first led to it, and its place there. */
  private readonly parents = [0];
  private readonly slots = [0];
  private places: Map<number, Place | undefined> | undefined;
  private values = 0;

  constructor(
    state: unknown,
    readonly options: GraphOptions,
    site = new Site(),
  ) {
    this.sites = [site];
    this.objects = [[state]];
  }

  /** Undefined at the end. Throws an InputError, with the path, for what cannot be read. */
  readNext(): Contents | undefined {
    const node = this.nodes.length;
    if (node === this.objects.length) return undefined;
    const { ready, objectsMax = OBJECTS_MAX } = this.options;
    try {
      const object = this.objects[node];
      const known = ready?.get(object);
      const contents = known
        ? known.contents
        : readObject(object, layoutAt(object, this.sites[node]));
      if (!contents) throw known?.error;
      this.values += contents.values.length;
      if (this.values > STATE_VALUES_MAX) throw TOO_MANY_VALUES;
      if (this.objects.length > objectsMax) throw TOO_MANY_OBJECTS;
      this.nodes.push(contents);
      return contents;
    } catch (error) {
      throw this.refuse(error, node);
    }
  }

  /** The number of an object that the latest node holds. */
  link(object: object, at: number, site: Site): number {
    const known = this.numbers.get(object);
    if (known !== undefined) {
      this.sharesReady ||= this.options.ready?.has(object) === true;
      return known;
    }
    this.numbers.set(object, this.objects.length);
    this.parents.push(this.nodes.length - 1);
    this.slots.push(at);
    this.sites.push(site);
    return this.objects.push(object) - 1;
  }

  /** Replaces a function or a symbol in the latest node by what stands for it, and gives that. */
  replace(value: unknown, at: number): unknown {
    const node = this.nodes.length - 1;
    const contents = this.nodes[node];
    let standIn: unknown;
    try {
      standIn = standInFor(value, this.objects[node]);
    } catch (error) {
      throw this.refuse(error, node, at);
    }
    const name = contents.kind === 'object' ? (contents.keys[at] as string) : '';
    if (typeof value === 'function') this.functions.push({ made: value, name, node, at });
    // As a key or a member it still takes up a place of its own.
    if (at < 0 || contents.kind === 'set') standIn ??= {};
    if (contents.values === this.objects[node]) contents.values = Array.from(contents.values);
    if (at < 0) contents.keys[~at] = standIn;
    else contents.values[at] = standIn;
    return standIn;
  }

  /** The shortest path to a node, or to one of its values. */
  placeOf(node: number, at?: number): Place | undefined {
    this.places ??= new Map();
    const { places, parents, slots } = this;
    const chain = [];
    let known = node;
    for (; known > 0 && !places.has(known); known = parents[known]) chain.push(known);
    let place = places.get(known);
    for (const step of chain.reverse()) {
      place = this.stepTo(place, parents[step], slots[step]);
      places.set(step, place);
    }
    return at === undefined ? place : this.stepTo(place, node, at);
  }

  private stepTo(place: Place | undefined, parent: number, at: number): Place | undefined {
    if (parent === 0) return undefined;
    if (at < 0) return below(place, '(key)', false);
    const { kind } = this.nodes[parent];
    const segment = segmentOf(this.nodes[parent], at) ?? (kind === 'set' ? '(member)' : '(entry)');
    return below(place, segment, kind !== 'object' || !FIELD_NAME.test(segment));
  }

  private refuse(error: unknown, node: number, at?: number): InputError {
    const { problem, advice, key } =
      error instanceof Refusal
        ? error
        : new Refusal(
            `holds an object that throws when it is read (${error})`,
            'Return plain data in its place.',
          );
    const place = this.placeOf(node, at);
    const path = pathOf(key === undefined ? place : below(place, key, false));
    return new InputError(`state() ${problem}${path && ` at ${path}`}. ${advice}`);
  }
}
