import { LineError } from '../plumbing/json-lines/line-error.js';
import { parseLine } from '../plumbing/json-lines/parse-line.js';
import { LINE_BYTES_MAX } from '../plumbing/json-lines/split-lines.js';
import { type NamedKeys, rankOf } from './key-names.js';
import {
  type Fields,
  isFields,
  type LogLine,
  type LogRecord,
  type RecordReader,
  recordOf,
} from './log-record.js';
import { textReader } from './text-reader.js';

export const TRACE_FORMAT = 1;
const OBJECT_START = /^\s*\{\s*(?:["}]|$)/;

/** Whether a file is a JSON array, or has objects that take several lines each. */
export function isJsonDocument(lines: readonly LogLine[]): boolean {
  const [first, second] = lines.filter(({ text }) => !/^(?:#|\/\/|```)/.test(text));
  if (!first) return false;
  if (/^\s*\[\s*(?:[{\]]|$)/.test(first.text)) return true;
  if (!OBJECT_START.test(first.text) || !second) return false;
  return /[{[]$/.test(first.text) || /^\s*"/.test(second.text);
}

/** Turns a JSON object into records, wherever a logger or an exporter has put the tick. */
function objectReader(named: NamedKeys) {
  const readText = textReader(named);
  const isTick = (key: string) => rankOf(key, 'tick', named) >= 0;
  const hasTick = (value: unknown): boolean =>
    isFields(value) && Object.keys(value).some((key) => isTick(key) && !Array.isArray(value[key]));

  function recordsIn(line: LogLine, object: Fields): LogRecord[] {
    const asRecord = (fields: Fields) => recordOf(line, fields, 'json');
    const { format } = object;
    if (typeof format === 'number' && format > TRACE_FORMAT) {
      throw new LineError(
        `has format ${format}, but this lockcheck reads format ${TRACE_FORMAT}: upgrade lockcheck`,
      );
    }
    if ('tick' in object && 'hash' in object) return [asRecord(object)];
    const values = Object.values(object);
    const isRecord = hasTick(object);
    const isList = (value: unknown): value is unknown[] =>
      Array.isArray(value) && hasTick(value[0]);
    // `"ticks": 600` beside a list under `frames` is a count, but `"frame": 7` beside `units` is a tick.
    const list =
      isRecord && !Object.keys(object).some((key) => isTick(key) && isList(object[key]))
        ? undefined
        : values.find(isList);
    // Their text stays empty, since the document's says nothing about any one of them.
    if (list) return list.filter(isFields).map((fields) => ({ ...asRecord(fields), text: '' }));
    if (isRecord) return [asRecord(object)];
    const inner = Object.keys(object).find((key) => hasTick(object[key]));
    if (inner !== undefined) {
      const { [inner]: fields, ...outer } = object;
      return [asRecord({ ...outer, ...(fields as Fields) })];
    }
    const message = object.msg ?? object.message;
    return [
      (typeof message === 'string' && readText({ ...line, text: message })) || asRecord(object),
    ];
  }
  return { recordsIn, readText };
}

/** Reads a record from each line: a JSON object, or text. */
export function lineReader(named: NamedKeys): RecordReader {
  const { recordsIn, readText } = objectReader(named);
  return {
    read(line, records) {
      if (OBJECT_START.test(line.text)) {
        for (const record of recordsIn(line, parseObject(line))) records.push(record);
        return true;
      }
      const record = readText(line);
      if (record) records.push(record);
      return record !== undefined;
    },
  };
}

function parseObject({ text, isUtf8, isEnded }: LogLine): Fields {
  if (!isUtf8 && isEnded) throw new LineError('is not UTF-8 text');
  return parseLine(text.endsWith('},') ? text.slice(0, -1) : text) as Fields;
}

/**
 * Reads each outermost object of a document, one at a time. What lies between them is passed
 * over, so an array that a crash left open, or that ends in a comma, reads like a whole one.
 */
export function documentReader(named: NamedKeys): RecordReader {
  const { recordsIn } = objectReader(named);
  let depth = 0;
  let begun: LogLine | undefined;
  return {
    unfinished: () => begun,
    read(line, records) {
      const { text } = line;
      if (/^\s*(?:#|\/\/)/.test(text)) return false;
      let start = 0;
      const upTo = (end: number): LogLine => ({
        line: (begun ?? line).line,
        text: `${begun ? `${begun.text}\n` : ''}${text.slice(start, end)}`,
        isEnded: true,
        isUtf8: line.isUtf8 && (begun?.isUtf8 ?? true),
      });
      for (let at = 0, isInString = false; at < text.length; at++) {
        if (text[at] === '\\') at++;
        else if (text[at] === '"') isInString = !isInString;
        else if (isInString) continue;
        else if (text[at] === '{' && depth++ === 0) start = at;
        else if (text[at] === '}' && depth > 0 && --depth === 0) {
          const whole = upTo(at + 1);
          begun = undefined;
          for (const record of recordsIn(whole, parseObject(whole))) records.push(record);
        }
      }
      if (depth > 0) begun = upTo(text.length);
      if (begun && begun.text.length > LINE_BYTES_MAX) {
        throw new LineError(`is in an object, from line ${begun.line}, that is too long to read`);
      }
      return true;
    },
  };
}
