import { isDeepStrictEqual } from 'node:util';
import { stringifyLine } from '../plumbing/json-lines/stringify-line.js';
import { diffState, type StateDifference } from '../state/diff-state.js';
import { candidatesFor, isAmong, type NamedKeys, plainName, rankOf } from './key-names.js';
import { type Fields, isFields } from './log-record.js';
import { type Hash, sameHash } from './same-hash.js';
import type { TraceEntry } from './trace-entry.js';
import { readPair, wholeNumberOf } from './written-values.js';

export const DIFFERENCES_SHOWN_MAX = 10;
const IDS_SHOWN_MAX = 5;

type Pair<Value> = [Value, Value];
/** In text, it has the numbers of its two lines. */
export type Difference = Pick<StateDifference, 'path' | 'values'> & { lines?: number[] };

export interface DiffOptions extends NamedKeys {
  exact: boolean;
}

const hashesIn = (entries: TraceEntry[]) => entries.flatMap(({ hash }) => hash ?? []);

/** A tick's records as one state: its own keys, and a list of the records that are one of many. */
export function stateOf(entries: TraceEntry[], others: TraceEntry[], named: NamedKeys): Fields {
  const keysOf = ({ fields }: TraceEntry) => `${Object.keys(fields)}`;
  const isRepeated = (keys: string, at: number, all: string[]) => all.indexOf(keys) < at;
  const repeated = new Set([entries, others].flatMap((all) => all.map(keysOf).filter(isRepeated)));
  const hasTickHash = [entries, others].every((all) => new Set(hashesIn(all)).size < 2);
  let state: Fields = {};
  const rows: Fields[] = [];
  for (const entry of entries) {
    const { fields, hash } = entry;
    const isRow = (key: string) => Object.hasOwn(state, key) || rankOf(key, 'id', named) === 0;
    if (repeated.has(keysOf(entry)) || Object.keys(fields).some(isRow))
      rows.push(hasTickHash || hash === undefined ? fields : { ...fields, hash });
    else if (Object.values(fields).some((value) => value !== null)) state = { ...state, ...fields };
  }
  return rows.length > 0 ? { ...state, ['entities' in state ? 'rows' : 'entities']: rows } : state;
}

/**
 * The hash of each side's tick. A hash that changes from row to row is each row's own. Of the
 * hashes in text, these are the first that differ.
 */
export function hashesOf(sides: TraceEntry[][]): (Hash | undefined)[] {
  if (sides[0].length === 1 && sides[1].length === 1) return [sides[0][0].hash, sides[1][0].hash];
  const lists = sides.map(hashesIn);
  if (sides.some((entries) => entries.some(({ syntax }) => syntax !== 'text')))
    return lists.map((all) => (all.every((hash) => hash === all[0]) ? all[0] : undefined));
  const at = lists[0].findIndex((hash, index) => !sameHash(hash, lists[1][index] ?? hash));
  return lists.map((all) => all[Math.max(at, 0)]);
}

/**
 * Where two states differ, with entities matched by id. `order` is the first list whose entities
 * stand in another order.
 *
 * @param columns Is given if a state has cells of text. It gets the columns that only one has.
 */
export function diffStates(states: Fields[], options: DiffOptions, columns?: Set<string>) {
  let order: Difference | undefined;

  function align(left: unknown, right: unknown, path: string[]): Pair<unknown> {
    if (Array.isArray(left) && Array.isArray(right)) {
      const byId = entitiesOf([left, right], options, `${path}` === 'entities');
      return byId ? alignEntities(byId, path) : alignFields(left, right, path);
    }
    if (isFields(left) && isFields(right)) {
      const [first, second] = columns ? sharedColumns([left, right], columns) : [left, right];
      return alignFields(first, second, path);
    }
    const isHash = rankOf(path.at(-1) ?? '', 'hash') >= 0 && typeof left === 'string';
    if (isHash && typeof right === 'string') return [left, sameHash(left, right) ? left : right];
    return columns ? readPair(left, right) : [left, right];
  }

  /** Keeps only what is not plainly equal. */
  function alignFields(left: object, right: object, path: string[]): Pair<Fields> {
    const sides = [left, right].map((side) => new Map(Object.entries(side)));
    for (const key of new Set(sides.flatMap((side) => [...side.keys()]))) {
      const [first, second] = sides.map((side) => side.get(key));
      if (isAmong(key, options.ignore) || (!options.exact && isDeepStrictEqual(first, second))) {
        for (const side of sides) side.delete(key);
      } else if (sides.every((side) => side.has(key))) {
        const pair = align(first, second, [...path, key]);
        for (const [at, side] of sides.entries()) side.set(key, pair[at]);
      }
    }
    return [Object.fromEntries(sides[0]), Object.fromEntries(sides[1])];
  }

  function alignEntities(sides: Map<string, unknown>[], path: string[]): Pair<Fields> {
    const [left, right] = sides.map((side, at) =>
      [...side.keys()].filter((label) => sides[1 - at].has(label)),
    );
    const from = left.findIndex((label, at) => label !== right[at]);
    const shown = (labels: string[]) => {
      const [head, tail] = [
        from > 0 ? '…, ' : '',
        from + IDS_SHOWN_MAX < labels.length ? ', …' : '',
      ];
      return { text: `${head}${labels.slice(from, from + IDS_SHOWN_MAX).join(', ')}${tail}` };
    };
    if (from >= 0) order ??= { path: tidy(path.join('.')), values: [shown(left), shown(right)] };
    const [first, second] = sides.map((side) =>
      Object.fromEntries([...side].map(([label, entity]) => [`[${label}]`, entity])),
    );
    return alignFields(first, second, path);
  }

  const found = diffState(...align(states[0], states[1], []), {
    exact: options.exact,
    countMax: DIFFERENCES_SHOWN_MAX,
  });
  const differences = found.map(({ path, values }): Difference => ({ path: tidy(path), values }));
  return { differences, order };
}

/** The keys that both have, in any spelling. */
function sharedColumns(rows: Pair<Fields>, unshared: Set<string>): Fields[] {
  const keys = Object.keys(rows[0]).filter((key) => under(key, rows[1]) !== undefined);
  for (const key of Object.keys({ ...rows[0], ...rows[1] }))
    if (!isAmong(key, keys)) unshared.add(key);
  return rows.map((row) => Object.fromEntries(keys.map((key) => [key, under(key, row)])));
}

/** `state.units.[id=7].hp` reads better as `units[id=7].hp`. */
const tidy = (path: string) => path.replace(/^state(?:\.|$)/, '').replace(/\.(?=\[[^\]]*=)/g, '');

const under = (key: string, fields: Fields) =>
  fields[key in fields ? key : (Object.keys(fields).find((one) => isAmong(one, [key])) ?? key)];

/** Both lists by label, if some key tells the members of each apart. */
function entitiesOf(lists: unknown[][], named: NamedKeys, areRows: boolean) {
  if (!lists.every((list): list is Fields[] => list.every(isFields))) return undefined;
  const keys = Object.keys(lists[0][0] ?? lists[1][0] ?? {});
  const given = keys.filter((key) => isAmong(key, named.id));
  // An entity's own `id` is surer than its `unitId`, and that than its `unit`, which may be a kind.
  const sureness = (key: string) => Number(/id$/i.test(key)) + Number(plainName(key) === 'id');
  const usual = candidatesFor(keys, 'id', {}).flat();
  usual.sort((a, b) => sureness(b) - sureness(a));
  const kinds = keys.filter((key) => /type|kind|class|team|owner|field|prop|var/i.test(key));
  const pairs = usual.flatMap((key) => kinds.map((kind) => [key, kind]));
  for (const id of [given, ...usual.map((key) => [key]), ...pairs]) {
    const shown = (value: unknown) =>
      wholeNumberOf(value) ?? (typeof value === 'string' ? value : stringifyLine(value));
    const labelOf = (one: Fields) => id.map((key) => `${key}=${shown(under(key, one))}`).join(',');
    const maps: Map<string, unknown>[] = lists.map(
      (list) => new Map(list.map((one) => [labelOf(one), one])),
    );
    const isId = lists.every(
      (list, at) =>
        maps[at].size === list.length &&
        list.every((one) => id[0] && under(id[0], one) !== undefined),
    );
    // A name is no sure id, so places are kept unless the names stand in other places.
    const isInPlace = `${[...maps[0].keys()]}` === `${[...maps[1].keys()]}`;
    if (isId && (areRows || !isInPlace || id === given || rankOf(id[0], 'id') < 2)) return maps;
  }
  return undefined;
}
