// Reads the objects that the patterns of `ignore` lead through, without what they cover.
import { bytesOf, copyOfTypedArray, isObject, isTypedArray } from './built-ins.js';
import { type Contents, contentsOf, NO_KEYS, standInFor } from './contents.js';
import { nextLayout } from './layouts.js';
import { readObject } from './read-object.js';

interface Rest {
  pattern: string;
  segments: readonly string[];
}

/** The patterns that may still match below some place, each with the segments that are left of it. */
export class Filter {
  /** The patterns that end at this place. */
  readonly ended: string[];
  /** The keys that a pattern names. A key may hold dots, and then takes as many segments. */
  private readonly names: Set<string | undefined>;
  private readonly steps = new Map<string | undefined, Filter | undefined>();
  private readonly unions = new Map<Filter, Filter>();

  /** The steps for the latest names of fields, which the next object mostly has too. */
  private latest: { keys: unknown[]; steps: (Filter | undefined)[] } = { keys: [], steps: [] };

  static of(patterns: readonly string[]): Filter | undefined {
    const rests = patterns.map((pattern) => ({ pattern, segments: pattern.split('.') }));
    return rests.length > 0 ? new Filter(rests) : undefined;
  }

  private constructor(readonly rests: readonly Rest[]) {
    this.ended = rests
      .filter(({ segments }) => segments.length === 0)
      .map(({ pattern }) => pattern);
    this.names = new Set(
      rests.flatMap(({ segments }) => segments.map((_, at) => segments.slice(0, at + 1).join('.'))),
    );
  }

  /** Only `*` matches what has no name. */
  step(key: string | undefined): Filter | undefined {
    const name = this.names.has(key) ? key : undefined;
    const known = this.steps.get(name);
    if (known || this.steps.has(name)) return known;
    const rests = this.rests.flatMap(({ pattern, segments }) => {
      const count = segments[0] === '*' ? 1 : (name?.split('.').length ?? 1);
      const matches = segments[0] === '*' || segments.slice(0, count).join('.') === name;
      return matches ? [{ pattern, segments: segments.slice(count) }] : [];
    });
    return this.steps.set(name, rests.length > 0 ? new Filter(rests) : undefined).get(name);
  }

  stepInto(contents: Contents, at: number): Filter | undefined {
    const { kind, keys } = contents;
    if (kind !== 'object') return this.step(segmentOf(contents, at));
    if (this.latest.keys !== keys)
      this.latest = { keys, steps: keys.map((key) => this.step(key as string)) };
    return this.latest.steps[at];
  }

  /** This filter itself, if the other adds nothing. */
  with(other: Filter): Filter {
    const known = this.unions.get(other);
    if (known) return known;
    const added = other.rests.filter(({ pattern, segments }) =>
      this.rests.every(
        (rest) => rest.pattern !== pattern || rest.segments.length !== segments.length,
      ),
    );
    const union = added.length > 0 ? new Filter([...this.rests, ...added]) : this;
    this.unions.set(other, union);
    return union;
  }
}

/** The segment that a path has for one of the contents. */
export function segmentOf({ kind, keys }: Contents, at: number): string | undefined {
  if (kind === 'array') return String(at);
  return kind === 'set' || isObject(keys[at]) ? undefined : String(keys[at]);
}

function withoutElements(contents: Contents, { rests }: Filter, matched: Set<string>): Contents {
  const [array] = contents.values;
  const ends = rests.filter(({ segments }) => segments.length === 1);
  if (!isTypedArray(array) || ends.length === 0) return contents;
  let copy = copyOfTypedArray(array) as Uint8Array;
  const size = array.BYTES_PER_ELEMENT;
  for (const { pattern, segments } of ends) {
    const at = Number(segments[0]);
    if (segments[0] === '*') copy = copy.subarray(0, 0);
    else if (at < array.length) bytesOf(copy).fill(0, at * size, (at + 1) * size);
    else continue;
    matched.add(pattern);
  }
  return contentsOf('leaf', NO_KEYS, [copy], contents.type);
}

/** @param follow Gives what is to stand for an object that patterns lead on into. */
function readFiltered(
  object: object,
  filter: Filter,
  matched: Set<string>,
  follow: (child: object, filter: Filter) => object,
): Contents {
  const contents = readObject(
    object,
    nextLayout(object),
    (name) => !filter.step(name)?.ended.length,
  );
  const { kind, type, layout } = contents;
  if (kind === 'leaf') return withoutElements(contents, filter, matched);
  // The other fields of an object, and the other items of an array, keep their places.
  const keys = kind === 'map' ? [] : contents.keys;
  const values: unknown[] = [];
  for (let at = 0; at < contents.values.length; at++) {
    const next = filter.stepInto(contents, at);
    if (next?.ended.length) {
      for (const pattern of next.ended) matched.add(pattern);
      continue;
    }
    const value = contents.values[at];
    const child = next && typeof value === 'function' ? standInFor(value, object) : value;
    if (kind === 'map') keys.push(contents.keys[at]);
    const place = kind === 'map' || kind === 'set' ? values.length : at;
    values[place] = next && isObject(child) ? follow(child, next) : value;
  }
  return contentsOf(kind, keys, values, type, layout);
}

/** An object that has been read already, unless that threw. */
interface Ready {
  filter: Filter;
  contents: Contents | undefined;
  error: unknown;
}

export interface FilteredState {
  root: unknown;
  ready: Map<object, Ready>;
}

/**
 * @param isByPath Whether an object that several paths lead to is filtered apart for each. If not,
 * what is ignored on one path is ignored on all, as it must be in a cycle, which has endless paths.
 */
export function filterState(
  state: unknown,
  atRoot: Filter,
  matched: Set<string>,
  isByPath: boolean,
): FilteredState {
  const ready: FilteredState['ready'] = new Map();
  function follow(object: object, added: Filter): object {
    const standIn = isByPath ? {} : object;
    const known = ready.get(standIn)?.filter;
    const filter = known?.with(added) ?? added;
    if (filter === known) return standIn;
    // A cycle may lead back here with more to leave out, and then replaces this.
    const entry: Ready = { filter, contents: undefined, error: undefined };
    ready.set(standIn, entry);
    try {
      entry.contents = readFiltered(object, filter, matched, follow);
    } catch (error) {
      entry.error = error;
    }
    return standIn;
  }
  return { root: isObject(state) ? follow(state, atRoot) : state, ready };
}
