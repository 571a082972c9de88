// Lines up the members of two Sets, or the keys of two Maps, which have nothing but their content to go by.
import { isObject } from './built-ins.js';
import { networkOf, nextColours } from './digest-graph.js';
import { foldDouble } from './fold.js';
import { Graph } from './graph.js';
import { reading } from './layouts.js';
import { joinSums } from './mixing.js';
import { type Network, refine } from './refine.js';
import { Skeleton } from './skeleton.js';

/** A member, or a key and its value. */
export type Entry = readonly unknown[];

/** In a cycle, one difference makes all members differ. Those that look alike this far down belong together. */
const LIKENESS_DEPTH_MAX = 4;
const COMPARED_PAIRS_MAX = 10_000;

/** For each node: a number that only equal nodes share, and then ever looser ones. */
function likenessesOf(network: Network): ArrayLike<number>[] {
  const levels = [];
  let colours = network.own;
  for (let depth = 0; depth <= LIKENESS_DEPTH_MAX; depth++) {
    const known = colours;
    levels.unshift(
      Float64Array.from({ length: known.length / 2 }, (_, node) =>
        joinSums(known[2 * node], known[2 * node + 1]),
      ),
    );
    colours = nextColours(known, network.edges);
  }
  return [refine(network).groupOf, ...levels];
}

function equalFields(first: unknown, second: unknown): number {
  if (!isObject(first) || !isObject(second) || ArrayBuffer.isView(first)) return 0;
  return Object.entries(first).filter(([key, value]) => Object.is(value, Reflect.get(second, key)))
    .length;
}

export class MemberPairer {
  private links = new Map<object, number>();
  private likenesses: ArrayLike<number>[] = [];

  constructor(
    private readonly exact: boolean,
    private readonly classOf: (object: object) => number | undefined,
  ) {}

  /** Pairs up as many as it can. Objects that are not equal are paired with the most similar one. */
  pair(first: Entry[], second: Entry[]): [Entry | undefined, Entry | undefined][] {
    this.learn([...first, ...second].flat().filter(isObject));
    const partners = new Map<Entry, Entry>();
    const free = new Set(second);
    const pairBy = (idOf: (entry: Entry) => string) => {
      if (free.size === 0 || partners.size === first.length) return;
      const waiting = new Map<string, Entry[]>();
      for (const entry of [...free].reverse()) {
        if (!waiting.get(idOf(entry))?.push(entry)) waiting.set(idOf(entry), [entry]);
      }
      for (const entry of first) {
        const partner = partners.has(entry) ? undefined : waiting.get(idOf(entry))?.pop();
        if (partner && free.delete(partner)) partners.set(entry, partner);
      }
    };
    const withClass = (part: unknown) =>
      `${this.idOf(part, 0)}/${isObject(part) && this.classOf(part)}`;
    pairBy((entry) => entry.map(withClass).join(' '));
    for (let level = 0; level < Math.max(this.likenesses.length, 1); level++) {
      pairBy((entry) => entry.map((part) => this.idOf(part, level)).join(' '));
    }
    for (let level = 0; level < Math.max(this.likenesses.length, 1); level++) {
      pairBy(([key]) => this.idOf(key, level));
    }
    const others = [...free].filter(([key]) => isObject(key));
    const unpaired = first.filter((entry) => !partners.has(entry) && isObject(entry[0]));
    // With a member more on one side, any pairing of the rest would be a guess.
    if (unpaired.length === others.length) {
      const compares = others.length ** 2 <= COMPARED_PAIRS_MAX;
      for (const [index, entry] of unpaired.entries()) {
        const scores = compares ? others.map(([key]) => equalFields(entry[0], key)) : [];
        const partner = compares
          ? others.splice(scores.indexOf(Math.max(...scores)), 1)[0]
          : others[index];
        partners.set(entry, partner);
        free.delete(partner);
      }
    }
    return [
      ...first.map((entry): [Entry, Entry | undefined] => [entry, partners.get(entry)]),
      ...[...free].map((entry): [undefined, Entry] => [undefined, entry]),
    ];
  }

  private idOf(value: unknown, level: number): string {
    if (isObject(value)) return `#${this.likenesses[level][this.links.get(value) ?? 0]}`;
    if (typeof value === 'string') return JSON.stringify(value);
    if (typeof value !== 'number') return `${typeof value}:${value}`;
    return this.exact && Object.is(value, -0)
      ? '-0'
      : String(this.exact ? value : foldDouble(value));
  }

  /** One reading of a cyclic state reaches all of it, and so serves for all its Sets. */
  private learn(objects: object[]): void {
    if (objects.every((object) => this.links.has(object))) return;
    const graph = new Graph(objects, { objectsMax: Infinity });
    const skeleton = new Skeleton(this.exact);
    reading(() => skeleton.read(graph, true));
    this.links = graph.numbers;
    this.likenesses = likenessesOf(networkOf(skeleton, [...graph.nodes.keys()], false));
  }
}
