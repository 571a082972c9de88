import { isDeepStrictEqual } from 'node:util';
import { stringifyLine } from '../plumbing/json-lines/stringify-line.js';
import { diffState, type StateDifference } from '../state/diff-state.js';
import { candidatesFor, isAmong, type NamedKeys, plainName, rankOf } from './key-names.js';
import { type Fields, isFields } from './log-record.js';
import type { TraceEntry } from './trace-entry.js';
import { readPair } from './written-values.js';

export const DIFFERENCES_SHOWN_MAX = 10;
const IDS_SHOWN_MAX = 5;

type Pair<Value> = [Value, Value];
export type Difference = Pick<StateDifference, 'path' | 'values'>;

export interface DiffOptions extends NamedKeys {
  exact: boolean;
}

/**
 * The keys of both, paired in any spelling, as two objects with the first one's keys.
 *
 * @param unshared Gets the other keys.
 */
export function sharedFields(first: Fields, second: Fields, unshared: Set<string>): Pair<Fields> {
  const others = Object.keys(second).filter((key) => !Object.hasOwn(first, key));
  const twinOf = (key: string) =>
    Object.hasOwn(second, key) ? key : others.find((other) => plainName(other) === plainName(key));
  const keys = Object.keys(first).filter((key) => twinOf(key) !== undefined);
  const twins = keys.map(twinOf);
  for (const key of Object.keys(first)) if (!keys.includes(key)) unshared.add(key);
  for (const key of others) if (!twins.includes(key)) unshared.add(key);
  return [
    Object.fromEntries(keys.map((key) => [key, first[key]])),
    Object.fromEntries(keys.map((key) => [key, second[twinOf(key) ?? key]])),
  ];
}

/** Both entries' entities by a label such as `id=7`. Rows of a table keep the columns that both have. */
export function sharedEntities(
  entries: Pair<TraceEntry>,
  idKeys: readonly string[],
  unshared: Set<string>,
): Pair<Map<string, Fields>> {
  const labelOf = (id: string) =>
    id
      .split('\n')
      .map((value, at) => `${idKeys[at]}=${value}`)
      .join(',');
  const [first, second] = entries.map(
    ({ entities = [] }) => new Map([...entities].map(([id, row]) => [labelOf(id), row])),
  );
  if (entries.every(({ syntax }) => syntax !== 'table')) return [first, second];
  for (const [label, row] of first) {
    const other = second.get(label);
    if (!other || `${Object.keys(row)}` === `${Object.keys(other)}`) continue;
    const pair = sharedFields(row, other, unshared);
    first.set(label, pair[0]);
    second.set(label, pair[1]);
  }
  return [first, second];
}

/**
 * Where two recorded values differ, with entities matched by id. `order` is the first list whose
 * entities stand in another order.
 */
export function diffRecorded(
  values: Pair<unknown>,
  isText: boolean,
  options: DiffOptions,
): { differences: Difference[]; order?: Difference } {
  const { exact, ignore } = options;
  const isPlain = !(values[0] instanceof Map);
  if (isPlain && diffState(...values, { exact, countMax: 1 }).length === 0)
    return { differences: [] };
  let order: Difference | undefined;

  function align(left: unknown, right: unknown, path: string[]): Pair<unknown> {
    if (left === right) return [left, right];
    if (left instanceof Map && right instanceof Map) return alignEntities([left, right], path);
    if (Array.isArray(left) && Array.isArray(right)) {
      const byId = entitiesOf([left, right], options);
      if (byId) return alignEntities(byId, path);
      return alignFields({ ...left }, { ...right }, path);
    }
    if (isFields(left) && isFields(right)) return alignFields(left, right, path);
    return isText ? readPair(left, right) : [left, right];
  }

  function alignFields(left: object, right: object, path: string[]): Pair<Fields> {
    const sides = [left, right].map((side) => new Map(Object.entries(side)));
    for (const key of new Set(sides.flatMap((side) => [...side.keys()]))) {
      if (ignore && isAmong(key, ignore)) for (const side of sides) side.delete(key);
      if (!sides.every((side) => side.has(key))) continue;
      const pair = align(sides[0].get(key), sides[1].get(key), [...path, key]);
      for (const [at, side] of sides.entries()) side.set(key, pair[at]);
    }
    return [Object.fromEntries(sides[0]), Object.fromEntries(sides[1])];
  }

  function alignEntities(sides: Map<string, unknown>[], path: string[]): Pair<Fields> {
    const [left, right] = sides.map((side, at) =>
      [...side.keys()].filter((label) => sides[1 - at].has(label)),
    );
    const from = left.findIndex((label, at) => label !== right[at]);
    const shown = (labels: string[]) => ({
      text: [
        ...(from > 0 ? ['…'] : []),
        ...labels.slice(from, from + IDS_SHOWN_MAX),
        ...(from + IDS_SHOWN_MAX < labels.length ? ['…'] : []),
      ].join(', '),
    });
    if (from >= 0) order ??= { path: tidy(path.join('.')), values: [shown(left), shown(right)] };
    const equal = new Set(
      left.filter((label) => isDeepStrictEqual(sides[0].get(label), sides[1].get(label))),
    );
    const [first, second] = sides.map((side) =>
      Object.fromEntries(
        [...side]
          .filter(([label]) => !equal.has(label))
          .map(([label, entity]) => [`[${label}]`, entity]),
      ),
    );
    return alignFields(first, second, path);
  }

  const root = isPlain ? [] : ['entities'];
  const found = diffState(...align(...values, root), { exact, countMax: DIFFERENCES_SHOWN_MAX });
  const differences = found.map(({ path, values }) => ({
    path: tidy([...root, path].join('.')),
    values,
  }));
  return { differences, order };
}

/** `units.[id=7].hp` reads better as `units[id=7].hp`. */
const tidy = (path: string) => path.replace(/\.(?=\[[^\]]*=)/g, '');

/** Both lists by label, if some key tells the members of each apart. */
function entitiesOf(lists: unknown[][], named: NamedKeys): Map<string, unknown>[] | undefined {
  if (!lists.every((list): list is Fields[] => list.every(isFields))) return undefined;
  const keys = Object.keys(lists[0][0] ?? lists[1][0] ?? {});
  const given = keys.filter((key) => isAmong(key, named.id));
  const usual = candidatesFor(keys, 'id', {}).flat();
  // An entity's own `id` is surer than its `unitId`, and that than its `unit`, which may be a kind.
  usual.sort((a, b) => Number(/id$/i.test(b)) - Number(/id$/i.test(a)));
  const plainId = keys.filter((key) => plainName(key) === 'id');
  for (const id of [given, plainId, ...usual.map((key) => [key])].filter(
    ({ length }) => length > 0,
  )) {
    const labelOf = (entity: Fields) =>
      id
        .map((key) => [key, entity[key]])
        .map(([key, value]) => `${key}=${typeof value === 'string' ? value : stringifyLine(value)}`)
        .join(',');
    const maps: Map<string, unknown>[] = lists.map(
      (list) => new Map(list.map((entity) => [labelOf(entity), entity])),
    );
    const isId = lists.every(
      (list, at) => maps[at].size === list.length && list.every((entity) => id[0] in entity),
    );
    // A name is no sure id, so places are kept unless the names stand in other places.
    const isInPlace = `${[...maps[0].keys()]}` === `${[...maps[1].keys()]}`;
    if (isId && !(isInPlace && id !== given && rankOf(id[0], 'id', {}) > 1)) return maps;
  }
  return undefined;
}

/** Whether all that an entry says is the mere beginning of what the other says. */
export function isCutShortOf(entry: TraceEntry, other: TraceEntry): boolean {
  if (!entry.mayBeCut) return false;
  const joined = (fields: Fields = {}) => Object.values(fields).join('\n').trimEnd();
  const partsOf = ({ hash, fields, entities }: TraceEntry) => [
    `${hash ?? ''}`,
    joined(fields),
    [...(entities ?? [])].map(([label, row]) => `${label}\n${joined(row)}`.trimEnd()).join('\0'),
  ];
  const [parts, others] = [entry, other].map(partsOf);
  // A whole last row with no line feed is how many programs end a file.
  const lacksRows = others[2][parts[2].length] === '\0';
  if (lacksRows && entry.mayBeCut === 'in its last line') return false;
  return parts.every((part, at) => others[at].startsWith(part)) && `${parts}` !== `${others}`;
}
