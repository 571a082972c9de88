// Lines up the members of two Sets, or the keys of two Maps, which have nothing but their content to go by.
import { isObject } from './built-ins.js';
import { skeletonOf } from './digest-graph.js';
import { joinSums, startSums } from './digest-sums.js';
import { foldDouble } from './fold.js';
import { type Link, readGraph } from './graph.js';
import { addPair, refine, type Skeleton } from './refine.js';
import { reading } from './state-reader.js';

/** A member, or a key and its value. */
export type Entry = readonly unknown[];

/** In a cycle, one difference makes all members differ. Those that look alike this far down belong together. */
const LIKENESS_DEPTH_MAX = 4;
const COMPARED_PAIRS_MAX = 10_000;

/** For each node: a number that only equal nodes share, and then ever looser ones. */
function likenessesOf(skeleton: Skeleton): ArrayLike<number>[] {
  const { own, edges } = skeleton;
  const levels = [];
  let hashes = Int32Array.from(own);
  for (let depth = 0; depth <= LIKENESS_DEPTH_MAX; depth++) {
    const known = hashes;
    levels.unshift(
      Float64Array.from({ length: own.length / 2 }, (_, node) =>
        joinSums(known[2 * node], known[2 * node + 1]),
      ),
    );
    hashes = Int32Array.from(own);
    for (let edge = 0; edge < edges.length; edge += 4) {
      const to = edges[edge + 1];
      addPair(
        hashes,
        edges[edge],
        1,
        edges[edge + 2],
        edges[edge + 3],
        known[2 * to],
        known[2 * to + 1],
      );
    }
  }
  return [refine(skeleton).groupOf, ...levels];
}

function equalFields(first: unknown, second: unknown): number {
  if (!isObject(first) || !isObject(second) || ArrayBuffer.isView(first)) return 0;
  return Object.entries(first).filter(([key, value]) => Object.is(value, Reflect.get(second, key)))
    .length;
}

export class MemberPairer {
  private links = new Map<object, Link>();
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
    if (isObject(value)) return `#${this.likenesses[level][this.links.get(value)?.node ?? 0]}`;
    if (typeof value === 'string') return JSON.stringify(value);
    if (typeof value !== 'number') return `${typeof value}:${value}`;
    return this.exact && Object.is(value, -0)
      ? '-0'
      : String(this.exact ? value : foldDouble(value));
  }

  /** One reading of a cyclic state reaches all of it, and so serves for all its Sets. */
  private learn(objects: object[]): void {
    if (objects.every((object) => this.links.has(object))) return;
    const { nodes, links } = reading(() => readGraph(objects, { objectsMax: Infinity }));
    startSums(this.exact);
    this.links = links;
    this.likenesses = likenessesOf(skeletonOf(nodes));
  }
}
