import { builtInName, isTypedArray } from '../../state/built-ins.js';
import { treeToShow } from '../../state/copies.js';
import { diffState } from '../../state/diff-state.js';
import { MISSING, type ShownValue, showValue } from '../../state/show-value.js';
import { clipped } from './element.js';
import { isWithin, type Row, type Sides } from './viewer/failure-view.js';

const CHILDREN_MAX = 200;
const PREVIEWED_SIZE_MAX = 4;
/** Each moment has this much for what differs, and as much again for what does not. */
const ALLOWANCE_BYTES = 150_000;

type Verdict = 'differs' | 'equal';

function textOf(value: unknown): string {
  if (value === ABSENT) return MISSING.text;
  if (typeof value === 'number') return Object.is(value, -0) ? '-0' : String(value);
  if (!isContainer(value)) return showValue(value).text;
  const size = sizeOf(value);
  const isShort =
    size <= PREVIEWED_SIZE_MAX &&
    !(value instanceof Map) &&
    !Object.values(value).some(isContainer);
  if (isShort) return showValue(isTypedArray(value) ? Array.from(value) : value).text;
  const name = builtInName(value);
  return name === 'Object' ? `{ ${size} ${size === 1 ? 'key' : 'keys'} }` : `${name}(${size})`;
}

function textsOf([first, second]: Sides<unknown>): string[] {
  return [...new Set([textOf(first), textOf(second)])];
}

function differingRow(key: string, [first, second]: Sides<ShownValue>): Row {
  const bits: Row['bits'] = first.bits || second.bits ? [first.bits, second.bits] : undefined;
  return { key, texts: [first.text, second.text], bits, differs: true };
}

/** Lays pairs of states out as rows, within a size limit. It marks what the harness calls a difference. */
export class StateRows {
  readonly rows: Row[] = [];
  bytes = 0;
  isCut = false;
  private readonly indexes = new Map<string, number>();
  private spent: Record<Verdict, number> = { differs: 0, equal: 0 };

  /** @param path The failure's path, which is never left out. */
  constructor(
    private readonly exact: boolean,
    private readonly path: string | null,
  ) {}

  /** Gives the index of the root. */
  add(copies: Sides<unknown>): number {
    const showsClasses = this.path?.endsWith('(class)') ?? false;
    const values = copies.map((copy) => treeToShow(copy, showsClasses)) as Sides<unknown>;
    this.spent = { differs: 0, equal: 0 };
    return this.addEntry({ key: 'state', values }, undefined, this.differs(values));
  }

  private differences([first, second]: Sides<unknown>, countMax: number) {
    const order = this.path?.endsWith('(order)');
    return diffState(first, second, { exact: this.exact, order, countMax });
  }

  private differs(values: Sides<unknown>): boolean {
    return values.includes(ABSENT) || this.differences(values, 1).length > 0;
  }

  private intern(row: Row): number {
    const json = JSON.stringify(row);
    const bytes = Buffer.byteLength(json);
    this.spent[row.differs ? 'differs' : 'equal'] += bytes;
    if (!this.indexes.has(json)) {
      this.indexes.set(json, this.rows.push(row) - 1);
      this.bytes += bytes;
    }
    return this.indexes.get(json) as number;
  }

  private hasRoom(differs: boolean): boolean {
    return this.spent[differs ? 'differs' : 'equal'] < ALLOWANCE_BYTES;
  }

  private addEntry({ key, values }: Entry, path: string | undefined, differs: boolean): number {
    // A float that keeps its width is an array of one, and reads better on one line.
    const isScalar = values.every((value) => isTypedArray(value) && value.length === 1);
    if (isScalar && path !== undefined && canOpen(values)) {
      return this.addElements(values, `${clipped(key)}.`)[0][0];
    }
    const row: Row = {
      key: clipped(key),
      texts: textsOf(values),
      differs: differs || undefined,
      isOneSided: values.includes(ABSENT) || undefined,
    };
    if (canOpen(values)) {
      const [children, count] = values.some(isTypedArray)
        ? this.addElements(values)
        : this.addChildren(values, path, differs);
      this.isCut ||= children.length < count;
      return this.intern({ ...row, children, cut: count - children.length || undefined });
    }
    if (!differs || row.isOneSided) return this.intern(row);
    return this.intern(differingRow(row.key, this.differences(values, 1)[0].values));
  }

  /** The failure's path gets room first, then what differs, then its neighbours. */
  private addChildren(values: Sides<unknown>, path: string | undefined, mayDiffer: boolean) {
    const entries = entriesOf(values).map((entry, order) => {
      const below = path === undefined ? entry.key : `${path}.${entry.key}`;
      const differs = mayDiffer && this.differs(entry.values);
      return { entry, order, below, differs, isOnPath: isWithin(this.path, below) };
    });
    entries.sort((a, b) => +b.isOnPath - +a.isOnPath || +b.differs - +a.differs);
    const kept: [order: number, index: number][] = [];
    for (const { entry, order, below, differs, isOnPath } of entries.slice(0, CHILDREN_MAX)) {
      if (isOnPath || this.hasRoom(differs))
        kept.push([order, this.addEntry(entry, below, differs)]);
    }
    return [kept.sort(([a], [b]) => a - b).map(([, index]) => index), entries.length] as const;
  }

  /** A typed array can be huge, so only its first elements and those that differ are read. */
  private addElements(values: Sides<unknown>, prefix = ''): readonly [number[], number] {
    const arrays = values.map((value) => (isTypedArray(value) ? value : []));
    const length = Math.max(...arrays.map((array) => array.length));
    const isOneSided = values.includes(ABSENT);
    const found = isOneSided ? [] : this.differences(values, CHILDREN_MAX);
    const differing = new Map(found.map(({ path, values }) => [Number(path), values]));
    const leading = Array(Math.min(length, CHILDREN_MAX)).keys();
    const places = [...new Set([...leading, ...differing.keys()])].sort((a, b) => a - b);
    const children = places.flatMap((at) => {
      const key = `${prefix}${at}`;
      const shown = differing.get(at);
      if (shown) return this.intern(differingRow(key, shown));
      const pair = arrays.map((array) => array[at] ?? ABSENT) as Sides<unknown>;
      return at === 0 || this.hasRoom(isOneSided)
        ? this.addEntry({ key, values: pair }, key, isOneSided)
        : [];
    });
    return [children, length];
  }
}

/** Stands for the value on a side that lacks the key. */
const ABSENT = Symbol('absent');

interface Entry {
  key: string;
  values: Sides<unknown>;
}

/** A Set has no keys to line its members up by, so it is shown whole. */
function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !(value instanceof Set);
}

function sizeOf(container: object): number {
  if (container instanceof Map) return container.size;
  if (Array.isArray(container) || isTypedArray(container)) return container.length;
  return Object.keys(container).length;
}

/** Whether the two can be opened together: containers of one sort, or one on its own. */
function canOpen(values: Sides<unknown>): boolean {
  const present = values.filter((value) => value !== ABSENT);
  return present.every(isContainer) && new Set(present.map(builtInName)).size === 1;
}

function keyedEntries(container: unknown): [id: string, key: string, value: unknown][] {
  if (!(container instanceof Map)) {
    return Object.entries(container as object).map(([key, value]) => [key, key, value]);
  }
  // 1 and '1' are two keys, and so are two objects that look alike.
  const seen = new Map<string, number>();
  return [...container].map(([key, value]) => {
    const text = typeof key === 'object' && key !== null ? showValue(key).text : String(key);
    const id = `${typeof key} ${text}`;
    seen.set(id, (seen.get(id) ?? 0) + 1);
    return [`${seen.get(id)} ${id}`, text, value];
  });
}

/** The keys of either side, with both values. */
function entriesOf(containers: Sides<unknown>): Entry[] {
  const entries = new Map<string, Entry>();
  for (const [side, container] of containers.entries()) {
    for (const [id, key, value] of container === ABSENT ? [] : keyedEntries(container)) {
      const entry = entries.get(id) ?? { key, values: [ABSENT, ABSENT] };
      entry.values[side] = value;
      entries.set(id, entry);
    }
  }
  return [...entries.values()];
}
