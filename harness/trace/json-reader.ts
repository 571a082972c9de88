import { LineError } from '../plumbing/json-lines/line-error.js';
import { parseLine } from '../plumbing/json-lines/parse-line.js';
import { type NamedKeys, rankOf } from './key-names.js';
import type { Fields, LogLine, LogRecord, RecordReader } from './log-record.js';
import { COMMENT, isFields, recordOf } from './log-record.js';
import { readText } from './text-line.js';

export const TRACE_FORMAT = 1;
const OBJECT_START = /^\s*\{\s*(?:["}]|$)/;
const OBJECT_AFTER_WORDS = /^[^\d{]*(\{\s*".*)/;

/** The reader for a file that starts with these lines, if it is JSON. */
export function jsonReader(lines: readonly LogLine[], named: NamedKeys): RecordReader | undefined {
  const texts = lines.map(({ text }) => text).filter((text) => !COMMENT.test(text));
  const [first = '', second = ''] = texts;
  const isObject = OBJECT_START.test(first);
  const isArray = /^\s*\[\s*(?:[{\]]|$)/.test(`${first}${second}`) && first !== '';
  const isIndented = isObject && /[{[,]$/.test(first) && /^\s*["{[\]}]/.test(second);
  if (isArray || isIndented) return documentReader(named);
  const namesTick = (line: LogLine) =>
    [...(OBJECT_AFTER_WORDS.exec(readText(line).text)?.[1] ?? '').matchAll(/"([^"]+)"\s*:/g)].some(
      ([, key]) => rankOf(key, 'tick', named) >= 0,
    );
  // A logger may wrap text that has the tick in a "message", and that is read as text.
  const isJson = (isObject && !/^\{$|"(?:msg|message)"/.test(first)) || lines.some(namesTick);
  return isJson ? { read: (line) => readJsonLine(line, named) } : undefined;
}

function readJsonLine(line: LogLine, named: NamedKeys): LogRecord[] {
  if (OBJECT_START.test(line.text)) return recordsIn(line, named);
  if (COMMENT.test(line.text)) return [];
  const record = readText(line);
  const text = OBJECT_AFTER_WORDS.exec(record.text)?.[1];
  if (!text || (line.isEnded && !text.endsWith('}'))) return [record];
  return recordsIn({ ...line, text }, named).map((one) => ({ ...record, ...one }));
}

/** Turns a JSON object into records, wherever a logger or an exporter has put the tick. */
function recordsIn(line: LogLine, named: NamedKeys): LogRecord[] {
  const object = parseLine(line.text.endsWith('},') ? line.text.slice(0, -1) : line.text) as Fields;
  if (typeof object.format === 'number' && object.format > TRACE_FORMAT) {
    throw new LineError(
      `has format ${object.format}, but this lockcheck reads format ${TRACE_FORMAT}: upgrade lockcheck`,
    );
  }
  if ('tick' in object && 'hash' in object) return [recordOf(line, object, 'json')];
  const isTick = (key: string) => rankOf(key, 'tick', named) >= 0;
  const hasTick = (value: unknown) =>
    isFields(value) && Object.keys(value).some((key) => isTick(key) && !Array.isArray(value[key]));
  const lists = Object.keys(object).filter((key) => Array.isArray(object[key]));
  const logs = lists.filter((key) => hasTick((object[key] as unknown[])[0]));
  // `"ticks": 600` beside a list under `frames` is a count, but `"frame": 7` beside `units` is a tick.
  if (logs.length === 1 && (isTick(logs[0]) || (!hasTick(object) && lists.length === 1))) {
    const items = (object[logs[0]] as unknown[]).filter(isFields);
    // What stands before the list is a preamble, but a dump or a hash after it is the last tick's.
    const after = Object.entries(object).slice(Object.keys(object).indexOf(logs[0]) + 1);
    const ending = after.filter(
      ([key, value]) => value instanceof Object || rankOf(key, 'hash') >= 0,
    );
    if (ending.length > 0) items.push({ ...items.pop(), ending: Object.fromEntries(ending) });
    // Units may have a `frame` too. The text stays empty, since it says nothing of any one item.
    if (isTick(logs[0]) || !Object.keys(items[0]).some((key) => rankOf(key, 'id', {}) >= 0))
      return items.map((fields) => recordOf({ ...line, text: '' }, fields, 'json'));
  }
  const inner = hasTick(object) ? undefined : Object.keys(object).find((k) => hasTick(object[k]));
  if (inner === undefined) return [recordOf(line, object, 'json')];
  const { [inner]: fields, ...outer } = object;
  return [recordOf(line, { ...outer, ...(fields as Fields) }, 'json')];
}

/**
 * Reads each outermost object of a document, one at a time. What lies between them is passed
 * over, so an array that a crash left open, or that ends in a comma, reads like a whole one.
 */
function documentReader(named: NamedKeys): RecordReader {
  let depth = 0;
  return {
    read({ text, line }) {
      const records: LogRecord[][] = [];
      if (COMMENT.test(text)) return [];
      let start = 0;
      const upTo = (end: number): LogLine => ({
        line: this.begun?.line ?? line,
        text: `${this.begun ? `${this.begun.text}\n` : ''}${text.slice(start, end)}`,
        isEnded: true,
      });
      for (const { 0: mark, index } of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"?|[{}]/g)) {
        if (mark === '{' && depth++ === 0) start = index;
        if (mark !== '}' || depth === 0 || --depth > 0) continue;
        records.push(recordsIn(upTo(index + 1), named));
        this.begun = undefined;
      }
      if (depth > 0) this.begun = upTo(text.length);
      return records.flat();
    },
  };
}
