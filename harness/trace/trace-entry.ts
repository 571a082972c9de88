import { LineError } from '../plumbing/json-lines/line-error.js';
import type { Layout } from './find-layout.js';
import { isAmong, isLocal, type NamedKeys, plainName } from './key-names.js';
import type { Fields, LogRecord } from './log-record.js';
import { wholeNumberOf } from './written-values.js';

export type Hash = number | bigint | string;

/** What a trace says of one tick. Each part is undefined where none was recorded. */
export interface TraceEntry {
  line: number;
  tick: number;
  /** All that was written, so that equal entries need no closer look. Empty if it is not known. */
  text: string;
  hash: Hash | undefined;
  /** What stood under the key `state`. */
  state: unknown;
  /** The other keys or columns. Some may be the peer's own, under a name that does not show it. */
  fields: Fields | undefined;
  /** By the values of their ids, joined with line feeds, in the order written. */
  entities: Map<string, Fields> | undefined;
  /** Format 1 promises that other keys are ignored, so they may only explain a hash that differs. */
  isFormat1: boolean;
  syntax: LogRecord['syntax'];
  /** The file ends here with no line feed, perhaps in the middle of a value or of the tick's rows. */
  mayBeCut: 'in its last line' | 'after its last line' | undefined;
}

const ROUNDED_BY_SPREADSHEET = /^\d[.,]\d+E\+\d+$/i;
const GROUPED_DIGITS = /^-?\d{1,3}(?:[,.\s'’]\d{3})+$/;
const KEYS_CACHED_MAX = 10_000;

type Use = 'compared' | 'left out' | 'predicted' | 'confirmed';

const MARKS_PREDICTION: Partial<Record<Use, RegExp>> = {
  predicted: /^(?:true|yes|1)$/i,
  confirmed: /^(?:false|no|0)$/i,
};

/**
 * Returns a function that gives a record's entry, or undefined for a record of something else.
 *
 * @param leftOut Gets the keys that are not compared.
 */
export function entryReader(
  layout: Layout,
  sample: readonly LogRecord[],
  named: NamedKeys,
  leftOut: string[],
): (record: LogRecord) => TraceEntry | undefined {
  const hashKey = layout.hash;
  const keysBesideHash = new Set(
    sample.flatMap(({ fields }) =>
      hashKey !== null && hashKey in fields ? Object.keys(fields) : [],
    ),
  );
  const uses = new Map<string, Use>();

  function useOf(key: string, value: unknown): Use {
    const known = uses.get(key);
    if (known) return known;
    const isLeftOut = named.state ? !isAmong(key, named.state) : isLocal(key, value);
    const flag = /^(?:is)?(predicted|confirmed)$/.exec(plainName(key))?.[1] as Use | undefined;
    const use = isAmong(key, named.ignore)
      ? 'left out'
      : (flag ?? (isLeftOut ? 'left out' : 'compared'));
    if (uses.size < KEYS_CACHED_MAX) {
      uses.set(key, use);
      if (use === 'left out' && key !== 'format') leftOut.push(key);
    }
    return use;
  }

  return (record) => {
    const { fields: all, syntax } = record;
    const tick = wholeNumberOf(all[layout.tick]);
    const hash = hashKey === null ? undefined : hashOf(record, hashKey);
    if (tick === undefined) {
      const isMistake = syntax === 'json' && hash !== undefined && layout.tick in all;
      if (isMistake) throw new LineError(`is not valid: "${layout.tick}" must be a whole number`);
      return undefined;
    }
    const isEntity = layout.id.length > 0 && (all[layout.id[0]] ?? null) !== null;
    const isFormat1 =
      syntax === 'json' && layout.tick === 'tick' && hashKey === 'hash' && !named.state;
    const hasState =
      syntax === 'json' &&
      !isEntity &&
      !named.state &&
      (isFormat1 || typeof all.state === 'object');
    const state = hasState ? (all.state ?? undefined) : undefined;

    const compared: [string, unknown][] = [];
    for (const key in all) {
      if (key === layout.tick || key === hashKey || (hasState && key === 'state')) continue;
      const use = isEntity && layout.id.includes(key) ? undefined : useOf(key, all[key]);
      if (use === 'compared') compared.push([key, all[key]]);
      if (use && MARKS_PREDICTION[use]?.test(`${all[key]}`)) return undefined;
    }
    const fields =
      !isEntity && compared.some(([, value]) => value !== null)
        ? Object.fromEntries(compared)
        : undefined;
    if (hash === undefined && state === undefined) {
      if (!fields && !(isEntity && (compared.length > 0 || syntax !== 'text'))) return undefined;
      // An event has a tick too, but other keys than the lines that have a hash.
      const isOfTick =
        named.state ||
        (hashKey === null
          ? layout.id.length === 0 || syntax !== 'text'
          : compared.every(([key]) => keysBesideHash.has(key)));
      if (!isEntity && !isOfTick) return undefined;
    }
    if (!record.isUtf8 && record.isEnded) throw new LineError('is not UTF-8 text');

    let entities: TraceEntry['entities'];
    if (isEntity) {
      const id = layout.id.map((key) => wholeNumberOf(all[key]) ?? all[key]).join('\n');
      entities = new Map([[id, Object.fromEntries(compared)]]);
    }
    const { line, text } = record;
    const mayBeCut = syntax !== 'json' && !record.isEnded ? 'in its last line' : undefined;
    return { line, tick, text, hash, state, fields, entities, isFormat1, syntax, mayBeCut };
  };
}

function hashOf({ fields, syntax }: LogRecord, key: string): Hash | undefined {
  const hash = fields[key] ?? undefined;
  if (hash === undefined || typeof hash === 'bigint' || Number.isFinite(hash)) return hash as Hash;
  if (typeof hash !== 'string' || hash === '') {
    const rule = hash === '' ? 'not be empty' : 'be a finite number or a string';
    throw new LineError(`is not valid: "${key}" must ${rule}`);
  }
  if (syntax === 'json') return hash;
  if (ROUNDED_BY_SPREADSHEET.test(hash)) {
    throw new LineError(
      `has the hash ${hash}, which a spreadsheet has rounded. Compare the log as the game wrote it`,
    );
  }
  return GROUPED_DIGITS.test(hash) ? hash.replace(/[^-\d]/g, '') : hash.replace(/\.0+$/, '');
}
