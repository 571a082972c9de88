// Remembers which fields objects have, so that only the first of many alike is examined.
import { findOutline, hasOnlyData, type Outline } from './ask-object.js';
import type { ClassName, Lineage } from './class-of.js';
import { FIELD_NAME } from './contents.js';
import { areAlike, canCompare, hasHiddenClasses } from './hidden-class.js';
import { type TextDigest, textDigest } from './text-digest.js';

/** The fields of objects that have only plain, named ones. */
export interface Layout {
  /** Of the public fields. */
  keys: PropertyKey[];
  /** Of those, and then of the private ones. */
  names: string[];
  readPrivate: Lineage['readPrivate'];
  type: ClassName | undefined;
  /** What `for … in` gives first. Numbered keys would come before it, and `areAlike` misses those. */
  firstKey: string | undefined;
  /** How often a replica may still turn out not to be built like the original. */
  replicasLeft: number;
  /** For the digest: how often it was met, and then its own function, which refuses numbered keys. */
  uses: number;
  add: ((path: number, lane: number, object: object, depth: number) => boolean) | undefined;
}

interface Example extends Outline {
  object: object;
  layout: Layout;
  /** A live object can change, so it is an example during one reading only. */
  isLive: boolean;
}

/** A place in state, such as all fields of one name, and the objects that were last met there. */
export interface Site {
  examples: Example[];
  /** How many objects fitted none of them. */
  misses: number;
  /** The fields of the latest such object, which the next one mostly has too. */
  fields: Field[];
  /** The place of the values of a table of ids. */
  entries?: Site;
}

export interface Field extends TextDigest {
  name: string;
  isId: boolean;
  site: Site;
}

const EXAMPLES_MAX = 8;
const LAYOUTS_MAX = 2000;
const REPLICAS_MAX = 20;
const NAME = /^#?[A-Za-z_$][\w$]*$|^Symbol\(.*\)$/;
const SITES_MAX = 5000;
const FIELDS_MAX = 64;
const FIELDS_KEPT_MAX = 10_000;

const newSite = (): Site => ({ examples: [], misses: 0, fields: [], entries: undefined });

/** For walks that keep no sites, and for an object that is new to its own. */
const anywhere = newSite();
const sites = new Map<string, Site>();
const withLiveExamples = new Set<Site>();
/** By lineage, since a new module instance has new classes. */
const layouts = new WeakMap<Lineage, Map<string, Layout>>();

export function siteNamed(name: string): Site {
  if (!sites.has(name) && sites.size < SITES_MAX) sites.set(name, newSite());
  return sites.get(name) ?? anywhere;
}

/** The field of this name, which is at this position in an object at `site`. */
export function fieldAt(site: Site, at: number, name: string): Field {
  const known = site.fields[at];
  if (known?.name === name) return known;
  const { low, high } = textDigest(name);
  site.entries ??= newSite();
  const isId = !FIELD_NAME.test(name);
  const field = {
    name,
    low,
    high,
    isId,
    site: isId || at >= FIELDS_MAX ? site.entries : siteNamed(name),
  };
  if (at < FIELDS_KEPT_MAX) site.fields[at] = field;
  return field;
}

function firstKeyOf(object: object): string | undefined {
  for (const key in object) return key;
  return undefined;
}

function keep(site: Site, example: Example): void {
  if (site.examples.unshift(example) > EXAMPLES_MAX) site.examples.pop();
  if (example.isLive) withLiveExamples.add(site);
}

function exampleAlike(object: object, examples: Example[]): Example | undefined {
  if (!hasHiddenClasses) return findOutline(object, examples);
  for (let at = 0; at < examples.length; at++) {
    if (areAlike(object, examples[at].object)) return examples[at];
  }
  return undefined;
}

/** The layout of an example that was built alike. The object has it unless it has numbered keys too. */
export function layoutAlike(object: object, { examples }: Site): Layout | undefined {
  return exampleAlike(object, examples)?.layout;
}

export function knownLayout(object: object): Layout | undefined {
  const layout = layoutAlike(object, anywhere);
  return layout && firstKeyOf(object) === layout.firstKey ? layout : undefined;
}

/** Takes over the example from `anywhere`, for an object that `site` did not know. */
export function adoptLayout(names: unknown, object: object, site: Site): void {
  const withTheseNames = anywhere.examples.filter(({ layout }) => layout.names === names);
  const example = exampleAlike(object, withTheseNames);
  if (example && !site.examples.includes(example)) keep(site, example);
}

/** An object like this one that nobody else can change, and that keeps no part of state alive. */
function replicaOf(object: object, names: string[]): object {
  const fields = names.map((name) => {
    const value = Reflect.get(object, name);
    const isNumber = typeof value === 'number';
    return `${JSON.stringify(name)}:${isNumber ? ((value | 0) === value ? 0 : 0.5) : null}`;
  });
  return JSON.parse(`{${fields}}`);
}

export function learnLayout(
  object: object,
  lineage: Lineage,
  keys: PropertyKey[],
  names: string[],
): Layout | undefined {
  // A table of ids seldom comes back as it was.
  if (names.length > FIELDS_MAX || !names.every((name) => NAME.test(name)) || !canCompare(object)) {
    return undefined;
  }
  const ownNames = Object.getOwnPropertyNames(object);
  if (!hasHiddenClasses && !hasOnlyData(object, ownNames)) return undefined;
  const firstKey = firstKeyOf(object);
  if (!layouts.has(lineage)) layouts.set(lineage, new Map());
  const known = layouts.get(lineage) as Map<string, Layout>;
  if (known.size >= LAYOUTS_MAX) known.clear();
  const id = `${names.join('\n')}\n${firstKey}`;
  let layout = known.get(id);
  // Two symbols can have one name.
  if (!layout?.keys.every((key, at) => key === keys[at])) {
    const { readPrivate, type } = lineage;
    const replicasLeft = lineage.prototypes.length === 0 ? REPLICAS_MAX : 0;
    layout = { keys, names, readPrivate, type, firstKey, replicasLeft, uses: 0, add: undefined };
    known.set(id, layout);
  }
  const replica = layout.uses++ > 0 && layout.replicasLeft > 0 ? replicaOf(object, names) : object;
  const exampleOf = (shown: object): Example => {
    const prototype = Object.getPrototypeOf(shown);
    return {
      object: shown,
      prototype,
      ownNames,
      fits: undefined,
      layout,
      isLive: shown === object,
    };
  };
  const example = exampleOf(replica);
  const isUnlike = !example.isLive && !exampleAlike(object, [example]);
  if (isUnlike) layout.replicasLeft--;
  keep(anywhere, isUnlike ? exampleOf(object) : example);
  return layout;
}

/** To be called before and after each reading of a state. */
export function forgetLiveExamples(): void {
  if (withLiveExamples.size === 0) return;
  for (const site of withLiveExamples)
    site.examples = site.examples.filter(({ isLive }) => !isLive);
  withLiveExamples.clear();
}
