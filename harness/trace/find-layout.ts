import { InputError } from '../plumbing/input-error.js';
import { plainText } from '../plumbing/text.js';
import { candidatesFor, isAmong, type NamedKeys, rankOf } from './key-names.js';
import type { LogRecord } from './log-record.js';
import { hashIn, shapeOf } from './text-line.js';
import { wholeNumberOf } from './written-values.js';

const KEYS_SHOWN_MAX = 20;

/** Where a log has its tick and its hash. */
export interface Layout {
  /** Null if the file is one state. */
  tick: string | null;
  isHexadecimal: boolean;
  /** In JSON or a table. Any other hash is compared as state. */
  hash: string | null;
  /** In text: the shape of the commonest line with a tick, and how far such lines are indented. */
  shape: string;
  indent: number;
  /** That line ends its tick, as "end of frame 7" does. */
  isFooter: boolean;
  /** The ticks come at uneven steps, as in a log of events. */
  isUneven: boolean;
  rollsBack: boolean;
  /** Most ticks have several records that only their order tells apart. */
  isSequence: boolean;
}

type Records = readonly LogRecord[];

const keysOf = (records: Records) => [...new Set(records.flatMap((r) => Object.keys(r.fields)))];
const outermost = (records: Records) =>
  records.reduce((min, r) => Math.min(min, r.indent ?? 0), Infinity);
const quoted = (keys: readonly string[]) => `"${keys.slice(0, KEYS_SHOWN_MAX).join('", "')}"`;

/**
 * Works out a log's layout from its first records.
 *
 * @throws InputError where a person could not tell either. It names the flag that settles it.
 */
export function findLayout(path: string, sample: Records, named: NamedKeys): Layout {
  const refuse = (cause: string) => new InputError(plainText(`${path}: ${cause}.`));
  const keys = keysOf(sample);
  for (const flag of ['tick', 'hash', 'state'] as const) {
    const names = named[flag];
    if (names && sample.length > 0 && !keys.some((key) => isAmong(key, names)))
      throw refuse(`no line has ${quoted(names)}, which --${flag} names, only ${quoted(keys)}`);
  }
  const clocks = findClocks(sample, named);
  if (new Set(clocks.map(({ steps }) => `${steps}`)).size > 1) {
    const names = quoted(clocks.map(({ key }) => key));
    throw refuse(`each of ${names} could be the tick. Name the right one with --tick`);
  }
  const { key: tick = null, records = sample, steps = [], ...clock } = clocks[0] ?? {};
  const rows = records.filter(({ syntax }) => syntax !== 'text');
  const isPlain = (key: string) =>
    rows.some(({ fields }) => typeof (fields[key] ?? null) !== 'object');
  const [hashes] = candidatesFor(
    keysOf(rows).filter((key) => key !== tick && isPlain(key)),
    'hash',
    named,
  );
  // Of several equals, such as `unitsCrc` and `mapCrc`, none is the hash of the tick.
  const hash = hashes?.length === 1 ? hashes[0] : null;
  const shape = rows.length > 0 || tick === null ? '' : commonest(records.map(shapeOf));
  const ticks = records.map(({ fields }) => fields[tick ?? '']);
  const marks = records.map((one) => markOf(one, { hash, shape }, named));
  const contents = records.map(({ fields, text }) => fields[hash ?? ''] ?? text);
  const repeats = ticks.filter(
    (one, at) =>
      one === ticks[at - 1] &&
      marks[at] &&
      marks[at] === marks[at - 1] &&
      contents[at] !== contents[at - 1],
  );
  return {
    tick,
    isHexadecimal: clock.isHexadecimal ?? false,
    hash,
    shape,
    indent: clock.indent ?? 0,
    isFooter: /^\P{L}*(?:(?:frame|tick|turn)0?)?(?:end|stop|done|finish)/iu.test(shape),
    isUneven: new Set(steps).size > 1,
    rollsBack: steps.some((step) => step < 0),
    isSequence: new Set(repeats).size > new Set(ticks).size / 2,
  };
}

/** Names what a tick has only once, so that a second such record means that it is written again. */
export function markOf(
  record: LogRecord,
  layout: Pick<Layout, 'hash' | 'shape'>,
  named: NamedKeys,
) {
  const { fields, syntax } = record;
  if (
    syntax === 'text' ? shapeOf(record) !== layout.shape : layout.hash && !(layout.hash in fields)
  )
    return '';
  let mark = syntax === 'text' ? 'line' : (layout.hash ?? `${Object.keys(fields)}`);
  for (const key in fields) if (rankOf(key, 'id', named) >= 0) mark += `\n${fields[key]}`;
  return mark;
}

/** How a key would serve as the tick. In text, one that is indented further is a unit's own. */
function clockOf(sample: Records, key: string) {
  const keyed = sample.filter(({ fields }) => wholeNumberOf(fields[key], true) !== undefined);
  // A number that is aligned to the right is under no heading.
  const indent = outermost(/^\d/.test(keyed[0]?.text) ? [keyed[0]] : keyed);
  const records = keyed.filter((one) => (one.indent ?? 0) <= indent);
  const isHexadecimal = records.some(({ fields }) => wholeNumberOf(fields[key]) === undefined);
  const ticks = records.map(({ fields }) => wholeNumberOf(fields[key], isHexadecimal) ?? 0);
  const steps = ticks.flatMap((tick, at) => tick - ticks[at - 1] || []);
  const rises = steps.filter((step) => step > 0).length > steps.length / 2;
  return { key, records, indent, isHexadecimal, steps, rises, count: new Set(ticks).size };
}

/** The keys that serve best as the tick: none for one state, and several if it is unclear. */
function findClocks(sample: Records, named: NamedKeys) {
  type Clock = ReturnType<typeof clockOf>;
  const isHashed = (one: LogRecord) => hashIn(one, named) !== undefined;
  function isLikely({ key, records, count, rises, indent, isHexadecimal }: Clock): boolean {
    if (count === 0 || named.tick) return count > 0;
    // Units have frames and steps too, and a short name can mean anything.
    const isUnit = (one: LogRecord) =>
      !one.isStamped && !(key in one.fields) && /\d/.test(one.text);
    if (outermost(sample.slice(sample.indexOf(records[0])).filter(isUnit)) < indent) return false;
    const isSure = rankOf(key, 'tick') < 2 || records.some(isHashed);
    return count === 1 ? isSure && !isHexadecimal : rises && (isSure || count > 2);
  }
  const groups = candidatesFor(keysOf(sample), 'tick', named).map((keys) =>
    keys.map((key) => clockOf(sample, key)).filter(isLikely),
  );
  // Without a usual name, a line's first value is a tick if it rises beside a time stamp or a hash.
  const lines = sample.filter(({ syntax }) => syntax === 'text');
  const first = clockOf(lines, commonest(lines.flatMap((one) => keysOf([one]).slice(0, 1))));
  const isTimed = (one: LogRecord) =>
    one.isStamped ||
    ((first.key === '1' || rankOf(first.key, 'hash') >= 0) && hashIn(one, {}, first.key));
  if (!named.tick && first.rises && rankOf(first.key, 'id') < 0 && first.records.every(isTimed))
    groups.push([first]);

  // A title may mention "tick 0", and a turn may last many frames: a tick is what keeps changing.
  const changing = groups.map((group) => group.filter(({ count }) => count > 1));
  const hashed = changing.map((group) => group.filter(({ records }) => records.some(isHashed)));
  const best = [...hashed, ...changing, ...groups].find(({ length }) => length > 0) ?? [];
  return best.filter(({ count }) => best.every((other) => other.count <= count));
}

function commonest(texts: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? '';
}
