import { InputError } from '../plumbing/input-error.js';
import { stringifyLine } from '../plumbing/json-lines/stringify-line.js';
import { plainText } from '../plumbing/text.js';
import { candidatesFor, isAmong, isLocal, type NamedKeys, rankOf } from './key-names.js';
import type { LogRecord } from './log-record.js';
import { wholeNumberOf } from './written-values.js';

const KEYS_SHOWN_MAX = 20;

/** Which keys of a log mean what. */
export interface Layout {
  tick: string;
  /** The key of the whole tick's hash. Any other hash is state. */
  hash: string | null;
  /** The keys that together name an entity, where the log has a record for each. */
  id: string[];
}

export interface LogOptions extends NamedKeys {
  /** How many ticks a log may go back. Giving it also says that a repeated tick is a rollback. */
  rollback?: number;
}

const has = ({ fields }: LogRecord, key: string) => (fields[key] ?? null) !== null;
const keysOf = (records: readonly LogRecord[]) => [
  ...new Set(records.flatMap(({ fields }) => Object.keys(fields))),
];
const valuesAt = ({ fields }: LogRecord, keys: readonly string[]) =>
  stringifyLine(keys.map((key) => fields[key]));
const countDistinct = (records: readonly LogRecord[], keys: readonly string[]) =>
  new Set(records.map((record) => valuesAt(record, keys))).size;
const quoted = (keys: readonly string[]) =>
  keys
    .slice(0, KEYS_SHOWN_MAX)
    .map((key) => `"${key}"`)
    .join(', ');

/**
 * Works out a log's layout from its first records.
 *
 * @throws InputError where a person could not tell either. It names the flag that settles it.
 */
export function findLayout(
  path: string,
  sample: readonly LogRecord[],
  options: LogOptions,
): Layout {
  const refuse = (cause: string) => new InputError(plainText(`${path}: ${cause}.`));
  const found = sample.length > 0 ? `; the keys are ${quoted(keysOf(sample))}` : '';

  const tick = findTick(sample, options, refuse);
  if (tick === undefined) {
    throw refuse(
      options.tick
        ? `no line has a whole number under ${quoted(options.tick)}, which --tick names${found}`
        : `no line has a tick under a usual name, such as "tick" or "frame"${found}. ` +
            'Name the key, column or word with --tick, and that of the hash with --hash',
    );
  }
  const records = sample.filter(({ fields }) => wholeNumberOf(fields[tick]) !== undefined);
  const keys = keysOf(records).filter((key) => key !== tick);
  const hash = findHash(records, keys, options);
  for (const flag of ['hash', 'state'] as const) {
    const names = options[flag];
    if (names && !keys.some((key) => isAmong(key, names))) {
      throw refuse(`no line with a tick has ${quoted(names)}, which --${flag} names${found}`);
    }
  }

  const content = keys.filter((key) => key !== hash && !isLocal(key, records[0].fields[key]));
  const id = findId(records, { tick, hash, id: [] }, content, options);
  if (id === undefined) {
    throw refuse(
      'most ticks have several lines that differ. If there is one for each entity, name the key ' +
        `that tells them apart with --id${found}. If the last line of a tick counts, add --rollback 1`,
    );
  }
  const rows = records.filter((record) => id.length > 0 && has(record, id[0]));
  const isHashOfEntity =
    hash !== null &&
    rows.some((row) => has(row, hash)) &&
    !mostly(severalRows(rows, tick), (run) => countDistinct(run, [hash]) === 1);
  return { tick, hash: isHashOfEntity ? null : hash, id };
}

function findTick(
  sample: readonly LogRecord[],
  named: NamedKeys,
  refuse: (cause: string) => Error,
): string | undefined {
  const hashes = candidatesFor(keysOf(sample), 'hash', named).flat();
  const hashed = sample.filter((record) => hashes.some((key) => has(record, key)));
  for (const records of [hashed, sample]) {
    const ticksUnder = (key: string) =>
      records.map(({ fields }) => wholeNumberOf(fields[key])).filter((tick) => tick !== undefined);
    const counts = new Map(keysOf(records).map((key) => [key, new Set(ticksUnder(key)).size]));
    const groups = candidatesFor(
      [...counts.keys()].filter((key) => counts.get(key)),
      'tick',
      named,
    );
    // A title may mention "tick 0", and a turn may last many frames: a tick is what keeps changing.
    const changing = groups.find((keys) => keys.some((key) => counts.get(key) !== 1)) ?? groups[0];
    if (!changing) continue;
    const most = Math.max(...changing.map((key) => counts.get(key) ?? 0));
    const best = changing.filter((key) => counts.get(key) === most);
    if (new Set(best.map((key) => `${ticksUnder(key)}`)).size > 1) {
      throw refuse(`each of ${quoted(best)} could be the tick. Name the right one with --tick`);
    }
    return best[0];
  }
  return undefined;
}

/** Of several equals, such as `unitsCrc` and `mapCrc`, none is the hash: all are compared as state. */
function findHash(records: readonly LogRecord[], keys: string[], named: NamedKeys): string | null {
  const isPlain = (key: string) =>
    records.some((record) => has(record, key) && typeof record.fields[key] !== 'object');
  const usable = keys.filter((key) => isPlain(key) && (named.hash || !isLocal(key, null)));
  const count = (key: string) => records.filter((record) => has(record, key)).length;
  const most = Math.max(...candidatesFor(usable, 'hash', named).flat().map(count));
  // One message may mention the hash of a map, under a surer name than that of every tick's hash.
  const [best] = candidatesFor(
    usable.filter((key) => count(key) > 1 || most === 1),
    'hash',
    named,
  );
  return best?.length === 1 ? best[0] : null;
}

/** Empty if a record is a whole tick, and undefined if that cannot be told. */
function findId(
  records: readonly LogRecord[],
  { tick, hash }: Layout,
  content: string[],
  options: LogOptions,
): string[] | undefined {
  const plain = content.filter((key) =>
    records.every(({ fields }) => typeof (fields[key] ?? 0) !== 'object'),
  );
  if (options.id) return plain.filter((key) => isAmong(key, options.id));
  const all = hash === null ? content : [hash, ...content];
  const runsWith = (key: string) =>
    severalRows(
      records.filter((row) => has(row, key)),
      tick,
    );
  // A run that a rollback doubles has each id twice, so one such run must not decide.
  const tellsApart = (keys: string[]) =>
    mostly(runsWith(keys[0]), (run) => countDistinct(run, keys) === countDistinct(run, all)) &&
    runsWith(keys[0]).some((run) => countDistinct(run, keys) > 1);
  // In a log with hashes, only a few messages may have such a key: "frame 7 unit 3 selected".
  const tickCount = (rows: readonly LogRecord[]) => countDistinct(rows, [tick]);
  const isCommon = (key: string) =>
    tickCount(records.filter((row) => has(row, key))) > tickCount(records) / 2;

  const names = candidatesFor(plain, 'id', options).flat();
  const words = plain.filter((key) =>
    records.every(({ fields }) => /^\p{L}/u.test(`${fields[key] ?? 'none'}`)),
  );
  const kinds = plain.filter((key) => /type|kind|class|team|owner|field|prop|var/i.test(key));
  const pairs = names.flatMap((name) => [...kinds, ...names].map((other) => [name, other]));
  const id = [...names.map((name) => [name]), ...pairs].find(tellsApart);
  if (id) return id;
  // An entity may be alone at first.
  const rankMax = hash === null ? 1 : 0;
  const lone = names.find((key) => rankOf(key, 'id', options) <= rankMax && isCommon(key));
  const whole = records.filter((record) => hash === null || has(record, hash));
  const crowded = severalRows(whole, tick).filter((run) => countDistinct(run, content) > 1);
  if (crowded.length <= tickCount(whole) / 2 || options.rollback) return lone ? [lone] : [];
  return words.map((word) => [word]).find(tellsApart);
}

/** The runs of two or more records in a row that have one tick. */
function severalRows(records: readonly LogRecord[], tick: string): LogRecord[][] {
  const runs: LogRecord[][] = [];
  for (const record of records) {
    const run = runs.at(-1);
    if (run && run[0].fields[tick] === record.fields[tick]) run.push(record);
    else runs.push([record]);
  }
  return runs.filter((run) => run.length > 1);
}

function mostly<Item>(items: readonly Item[], holds: (item: Item) => boolean): boolean {
  return items.filter(holds).length > items.length / 2;
}
