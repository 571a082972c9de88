import { stripVTControlCharacters } from 'node:util';
import { isAmong, type NamedKeys, rankOf } from './key-names.js';
import type { Fields, LogLine, LogRecord } from './log-record.js';

const DATE = String.raw`(?:\d{1,4}[-./]\d\d?[-./]\d{2,4},?|\d\d-\d\d|[IWE]\d{4}|(?:[A-Z][a-z]{2} +){1,2}\d\d?)`;
const CLOCK = String.raw`\d\d?:\d\d:\d\d(?:[.,:]\d+)?(?: ?[AP]M| ?UTC|Z| ?[-+]\d\d:?\d\d\b)?`;
/** Each logger's way to start a line. Some put the machine and the process into their stamp. */
const STAMPS = [
  String.raw`[A-Z][a-z]{2} +\d\d? ${CLOCK} \S+ \S+\[\d+\]:`, // syslog
  String.raw`\[[\d.]{10}-[\d.:]+\](?:\[ *\d+\])?`, // Unreal
  String.raw`${DATE} ${CLOCK}(?: +\d+){1,2}(?= [VDIWE] | \S+:\d+\])`, // logcat and glog
  String.raw`[[(<{]?(?:"?(?:t|ts|[Tt]ime\w*|date)"?[=:] ?"?)?(?:${DATE}[T _-])?${CLOCK}(?: \d{4}(?=\]))?[\])>:"]*`,
  String.raw`\[ *(?:(?:\d+:)?\d+\.\d+ ?s?|[\d.]+ ?ms)\]|\[?1\d{9}(?:\d{3}|\.\d+)\]?(?= \D)`, // seconds, or since 1970
  String.raw`\d+:\d\d\.\d+|\d+\.\d{3,}:(?= \D)| *\d+\.\d{3}(?= (?:Info|Verbose|Warning|Error)\b)`,
];
const LEVEL = String.raw`\[?(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|[Dd]ebug|[Ii]nfo)\]?:? *|[a-z]+ *\|`;
const LEADING_STAMP = new RegExp(`^(?:${LEVEL})?(?:${STAMPS.join('|')}) ?`);
/** Further on in a line, `10:20:30` alone could be a place on the map. */
const INNER_STAMP = new RegExp(
  String.raw`${DATE}[T _]${CLOCK}|(?<=\[|\bat |@ ?)${CLOCK}|(?<![\d:])(?=\d\d:\d\d:\d\d\.\d{3})${CLOCK}`,
  'g',
);
const WHOLE_STAMP = new RegExp(`^(?:${DATE}[T _])?${CLOCK}$`);

const KEY = String.raw`(?<![\p{L}\p{N}_.])([\p{L}_][\p{L}\p{N}_]*(?:-\p{L}+)*)`;
const JOINT = String.raw`["']?(?:\s*[=:#[(]+\s*#?|\s+(?:is\s+)?|,)["']?`;
const VALUE = String.raw`[-+]?[\p{L}\p{N}_](?:[\p{L}\p{N}_.+/-]|,(?=\d{3}\b))*(?<![.-])`;
/** A word and the value after it, which may be the next pair's word, as in `state hash 7`. */
const PAIR = new RegExp(`${KEY}(?=${JOINT}(${VALUE}))`, 'gu');
const WORD = String.raw`[^\s,;|=]+(?![^\s,;|]*=)`;
/** The same with all of its value: a vector, a clock, or a number and its unit. */
const WHOLE_PAIR = new RegExp(
  String.raw`["']?${KEY}(?:["']?\s*[=:]\s*|[\s#]+(?:is )?(?=[-+(]?\d))` +
    String.raw`(?:"[^"]*"|\([^)]*\)|\[[^\]]*\]|${WORD}(?:,(?=\d)${WORD})*)(?: ?ms\b)?[,;]?`,
  'gu',
);
const FIRST_VALUE = /^[[(#\s]*(\d[\da-fx]*)\b(?!\.\d)/i;
const UNNAMED_HASH = /^\D*\d+[\s:,;|=\]]+(?:is )?((?:0x)?[\da-f]{4,})\W*$/i;
const HASH_VALUE = /\d|^[\da-f]{4,}$|^[\w+/]{11,}$/i;

export const isTimeStamp = (value: unknown) => typeof value === 'string' && WHOLE_STAMP.test(value);

/** Reads a line of text. Its fields serve to find its tick and hash; all of it is compared. */
export function readText({ line, text: written, isEnded }: LogLine): LogRecord {
  const plain = stripVTControlCharacters(written).replaceAll('\u00a0', ' ');
  const stamp = LEADING_STAMP.exec(plain)?.[0] ?? '';
  const indented = plain.slice(stamp.length);
  const text = (/:\d\d:/.test(indented) ? indented.replace(INNER_STAMP, '') : indented).trim();
  const fields: Fields = {};
  const first = FIRST_VALUE.exec(text);
  if (first) fields[1] = first[1];
  for (const [, key, value] of text.matchAll(PAIR)) {
    if (HASH_VALUE.test(value) && !Object.hasOwn(fields, key)) fields[key] = value;
  }
  const indent = indented.length - indented.trimStart().length;
  // A file's title may have its time stamp anywhere.
  const isStamped = stamp !== '' || (line === 1 && text !== indented.trim());
  return { line, text, isEnded, fields, syntax: 'text', indent, isStamped };
}

/** The line's first hash. On a line with a tick it may have no name, as in `frame 7: 2DCE`. */
export function hashIn({ fields, text }: LogRecord, named: NamedKeys, tickKey?: string | null) {
  for (const key in fields) {
    const isTick = tickKey ? key === tickKey : rankOf(key, 'tick') >= 0;
    if (!isTick && rankOf(key, 'hash', named) >= 0) return fields[key] as string;
  }
  return tickKey ? UNNAMED_HASH.exec(text)?.[1] : undefined;
}

/** What lines of one kind have in common: their words and marks, without their values. */
export function shapeOf(record: LogRecord): string {
  const hash = hashIn(record, {});
  const text = hash ? record.text.slice(0, record.text.lastIndexOf(hash)) : record.text;
  return text.replace(/[-+]?(?<!\w)(?:[a-z_]*\d[\w.]*|[a-f]{4,}\b)/gi, '0').replace(/\s+/g, '');
}

/**
 * A line without the keys that `isLeftOut` picks. It is empty if nothing else is on it, or if the
 * user ignores a word on it that has no value.
 */
export function without(text: string, isLeftOut: (key: string) => boolean, named: NamedKeys) {
  const rest = text.replace(WHOLE_PAIR, (pair, key) => (isLeftOut(key) ? '' : pair)).trim();
  const words = () => rest.match(/[\p{L}\p{N}_-]+/gu) ?? [];
  if (named.ignore && words().some((word) => isAmong(word, named.ignore))) return '';
  if (named.state) return rest.match(WHOLE_PAIR)?.join(' ') ?? '';
  return rest === text || words().length > 0 ? rest : '';
}
