import { LineError } from '../plumbing/json-lines/line-error.js';
import { type Layout, markOf } from './find-layout.js';
import { aboutKey, isAmong, type NamedKeys, plainName, rankOf } from './key-names.js';
import { COMMENT, type LogRecord } from './log-record.js';
import { type Hash, hashOf } from './same-hash.js';
import { hashIn, isTimeStamp, readText, shapeOf, without } from './text-line.js';
import { wholeNumberOf } from './written-values.js';

/** A record under its tick, without the keys that are not compared. */
export interface TraceEntry extends LogRecord {
  /** Undefined for state that stands above its tick: the first, or one in a footer. */
  tick: number | undefined;
  indent: number;
  hash: Hash | undefined;
  mark: string;
}

const CHAT = /^\[?(?:msg|message|chat)[:\]]/i;
const PREDICTION = /^(?:is)?(?:predicted=(?:true|yes|1)|confirmed=(?:false|no|0))$/i;
const isPrediction = (key: string, value: unknown) => PREDICTION.test(`${plainName(key)}=${value}`);

/**
 * Returns a function that gives each record's entry in turn, or undefined if it is passed over.
 *
 * @param keysLeftOut Gets the keys that are not compared.
 */
export function entryReader(
  layout: Layout,
  sample: LogRecord[],
  named: NamedKeys,
  keysLeftOut: Set<string>,
) {
  const tickKey = layout.tick ?? '';
  const isFormat1 = layout.hash === 'hash' && sample.some(({ fields }) => fields.format === 1);
  const stateKeys = named.state ?? (isFormat1 ? ['state'] : undefined);
  // Stamped lines are the state, and no messages, in a log that has nothing else but bare ticks.
  const isPlain = (one: LogRecord) => one.isStamped && !one.indent && !hashIn(one, named);
  const isAllStamped = tickKey
    ? /^[^0]*0[^0]*$/.test(layout.shape) && sample.every(isPlain)
    : sample.filter((one) => one.isStamped).length > sample.length / 2;
  let tick = tickKey ? undefined : 0;
  let [hasHash, hasBegun] = [false, false];
  /** What is indented under a line that is passed over goes with it. */
  let skippedIndent = Infinity;

  function tickOf({ fields, indent = 0, text, isStamped }: LogRecord): number | undefined {
    const isChat = isStamped && CHAT.test(text) && !CHAT.test(layout.shape);
    if (!tickKey || indent > layout.indent || isChat) return undefined;
    // In tagged rows, such as `sync: 0f3a;` and `cmd: 0f3a;`, the tick has a place and no name.
    const tagged = /^\w+:0[;,|]/.test(layout.shape) && /^\w+: (\w+)[;,|]/.exec(text)?.[1];
    return wholeNumberOf(fields[tickKey] ?? tagged, layout.isHexadecimal);
  }

  /** Whether a record with no tick is a message of the program, and no part of the tick above. */
  function isMessage(record: LogRecord): boolean {
    const { fields, isStamped, indent = 0, syntax, text } = record;
    const keys = Object.keys(fields);
    if (keys.length > 1 && keys.some((key) => rankOf(key, 'id', named) === 0)) return false;
    if (syntax === 'json')
      return tickKey !== '' && keys.some((key) => aboutKey(key).isOwnBesideTick);
    if (!hasBegun && COMMENT.test(text) && /\p{L}/u.test(text)) return true;
    if (!hasHash && hashIn(record, named) !== undefined) return false;
    return isStamped === true && !isAllStamped && indent <= layout.indent;
  }

  // Above the first tick, state differs from a preamble in that it has lines like those under the
  // ticks, or nothing but a hash; or, if the file has one tick, nothing but numbers under a key.
  const start = sample.findIndex((one) => tickOf(one) !== undefined);
  const below = start > 0 ? sample.slice(start).filter((one) => one.syntax === 'text') : [];
  const shapes = new Set(below.map(shapeOf));
  const isOneTick = new Set(sample.flatMap((one) => tickOf(one) ?? [])).size === 1;
  function isState(record: LogRecord): boolean {
    const shape = shapeOf(record);
    if (hashIn(record, named) && /^[\p{L}_]+[=:]?$/u.test(shape)) return true;
    if (isOneTick && /^[\p{L}_]+[=:(]*(?:0[-,;:)]*)+$/u.test(shape)) return true;
    return shape.includes('0') && shapes.has(shape);
  }

  function isLeftOut(key: string, hasTick: boolean, value?: unknown): boolean {
    const isOwn = hasTick
      ? aboutKey(key).isOwnBesideTick || isTimeStamp(value)
      : aboutKey(key).isOwn;
    const isOut = (stateKeys ? !isAmong(key, stateKeys) : isOwn) || isAmong(key, named.ignore);
    if (isOut && key !== 'format') keysLeftOut.add(key);
    return isOut;
  }

  return function entryOf(record: LogRecord): TraceEntry | undefined {
    const { line, isEnded, syntax, fields: all, indent = 0 } = record;
    const own = tickOf(record);
    const hasTick = own !== undefined;
    if (!hasTick && syntax !== 'text' && (all[tickKey] ?? null) !== null) {
      if (syntax === 'table') return entryOf(readText(record));
      throw new LineError(`is not valid: "${tickKey}" must be a whole number`);
    }
    if (!hasTick && indent > skippedIndent) return undefined;
    skippedIndent = indent;
    if (!hasTick && isMessage(record)) return undefined;

    const isText = syntax === 'text';
    const text = isText
      ? without(record.text, (key) => isLeftOut(key, hasTick), named)
      : record.text;
    if (text !== '' || !named.ignore) skippedIndent = Infinity;
    if (isText && text === '' && !(named.state && hasTick)) return undefined;
    if (!hasTick && tick === undefined && !(isText && isState(record))) return undefined;

    const isOfTick = indent <= layout.indent && (own ?? tick) !== undefined;
    const hashInText =
      isText && isOfTick ? hashIn(record, named, hasTick ? tickKey : null) : undefined;
    const hash = isText
      ? hashInText
      : hashOf(all[layout.hash ?? ''], layout.hash, syntax === 'table');
    const pairs: [string, unknown][] = [];
    for (const key in all) {
      if (key === tickKey || key === layout.hash || (isText && all[key] === hash)) continue;
      const isId = named.state && rankOf(key, 'id', named) >= 0;
      if (isId || !isLeftOut(key, hasTick, all[key])) pairs.push([key, all[key]]);
      else if (isPrediction(key, all[key]) && !isAmong(key, named.ignore)) return undefined;
    }
    hasHash = (hasHash && (own ?? tick) === tick) || hash !== undefined;
    [tick, hasBegun] = [own ?? tick, true];
    const fields = Object.fromEntries(pairs);
    const mark = hasTick ? markOf(record, layout, named) : '';
    const known = layout.isFooter ? own : tick;
    return { line, text, isEnded, syntax, indent, fields, tick: known, hash, mark };
  };
}
