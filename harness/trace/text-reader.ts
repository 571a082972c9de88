import { stripVTControlCharacters } from 'node:util';
import { parseLine } from '../plumbing/json-lines/parse-line.js';
import { type NamedKeys, type Role, rankOf } from './key-names.js';
import {
  distinctKeys,
  type Fields,
  isFields,
  type LogLine,
  type LogRecord,
  recordOf,
} from './log-record.js';
import { readingsOf, wholeNumberOf } from './written-values.js';

const TIME_STAMP =
  /(?:\d{4}[-./]\d\d[-./]\d\d[-T ]?)?(?<![\d.])\d\d?([:.])\d\d\1\d\d(?:[.,:]\d+)?(?:Z|[-+]\d\d:?\d\d)?/g;
/** Words, numbers, and whatever stands in quotes or is a bracketed list of numbers. */
const TOKEN =
  /"[^"]*"|'[^'\s]*'|[([{<]\s*[-+.\d][^()[\]{}<>,]*,[^()[\]{}<>]*[)\]}>]|[-+]?[\p{L}\p{N}_](?:[\p{L}\p{N}_.+/-]|(?<=\d),(?=[-\d]))*(?<![.])|[=:]/gu;
const BARE_HASH = /^(?:-?\d+|0x[\da-f]+|(?=.*\d)[\da-f]{4,}|[\da-f]{8,})$/i;
const ENCODED_HASH = /^(?=.*\d|.*[a-z].*[A-Z].*[A-Z])[\w+/-]{8,}$/;
/** Such a line gives the other peer's hash, which must not pass for this one's. */
const OF_OTHER_PEER = /^(?!.*\blocal).*\b(?:remote|received|recv|mismatch)/i;

const ROLES = ['tick', 'hash', 'id'] as const;

interface Pair {
  key: string;
  value: string;
  /** Joined by `=`. */
  isSure: boolean;
}

/** Reads lines such as `[12:00:01] frame 120 crc=0x2DCE`, with or without JSON at their end. */
export function textReader(named: NamedKeys): (line: LogLine) => LogRecord | undefined {
  const has = (role: Role, key: string) => rankOf(key, role, named) >= 0;
  /** The tick of the last line that had one: a dump often gives it once, above its entities. */
  let heading: { tick: Pair; hasHash: boolean } | undefined;

  function pairsIn(text: string): { pairs: Pair[]; rest: string[] } {
    const tokens = (text.match(TOKEN) ?? []).map((token) => token.replace(/^(["'])(.*)\1$/, '$2'));
    const isValue = (token = '') =>
      /^[([{<]|^[-+]?\d[-\d.,]*$/.test(token) || readingsOf(token).length > 0;
    const pairs: Pair[] = [];
    const rest: string[] = [];
    for (let at = 0; at < tokens.length; at++) {
      const key = tokens[at];
      const joint = /^[=:]$/.test(tokens[at + 1]) ? tokens[at + 1] : '';
      const [value, after] = tokens.slice(at + (joint ? 2 : 1), at + 4);
      const startsPair = after === '=' || after === ':' || isValue(after);
      const isPair =
        /^[\p{L}_]/u.test(key) &&
        value !== undefined &&
        (joint === '=' ||
          isValue(value) ||
          ((BARE_HASH.test(value) || ENCODED_HASH.test(value)) &&
            has('hash', key) &&
            !has('hash', value)) ||
          (/\d/.test(value) && after !== '=' && has('id', key)) ||
          (joint === ':' && !startsPair && !has('hash', value)));
      if (isPair) {
        const values = [value];
        at += joint ? 2 : 1;
        // As in "pos 1.5 2 0".
        const isList = !ROLES.some((role) => has(role, key));
        while (isList && isValue(tokens[at + 1])) values.push(tokens[++at]);
        pairs.push({ key, value: values.join(' '), isSure: joint === '=' });
      } else if (key !== '=' && key !== ':') rest.push(key);
    }
    return { pairs, rest };
  }

  function fieldsIn(text: string, hasJson: boolean): Fields | undefined {
    const { pairs, rest } = pairsIn(text);
    const isTick = ({ key, value }: Pair) => has('tick', key) && wholeNumberOf(value) !== undefined;
    const isHash = ({ key }: Pair) => has('hash', key);
    const add = (key: string, value: string) => pairs.push({ key, value, isSure: true });

    if (pairs.some(isTick) && !pairs.some(isHash)) {
      // As in "checksum of frame 12 is 0x2DCE", or "frame 12: 2DCE".
      const last = text.match(/(-?\w+)\W*$/)?.[1] ?? '';
      const word = rest.find((token) => has('hash', token));
      const isLoose = rest.at(-1) === last;
      const isUnnamed = isLoose || /^(?:is|was)$/.test(pairs.at(-1)?.key ?? '');
      if (BARE_HASH.test(last) && (word ? isUnnamed : isLoose && last.length >= 4)) {
        if (!isLoose) pairs.pop();
        add(word ?? 'hash', last);
      }
    }
    if (pairs.some(isHash) && OF_OTHER_PEER.test(text)) return undefined;

    const tickAt = pairs.findIndex(isTick);
    // What comes before the tick is mostly the logger's own: a file and line, a thread.
    const kept = pairs.filter(
      (pair, at) => at >= tickAt || pair.isSure || isHash(pair) || has('id', pair.key),
    );
    const hasHash = kept.some(isHash);
    const isEntity = kept.length > (hasJson ? 0 : 1) && has('id', kept[0].key);
    const numbers = rest.filter((token) => /^\d+$/.test(token));
    if (tickAt >= 0) heading = { tick: pairs[tickAt], hasHash };
    else if (heading && (isEntity || (hasHash && !heading.hasHash))) {
      kept.unshift(heading.tick);
      heading.hasHash ||= hasHash && !isEntity;
    } else if (hasHash && numbers.length === 1) {
      kept.unshift({ key: 'number', value: numbers[0], isSure: true });
    } else if (!hasHash) return undefined;
    const keys = distinctKeys(kept.map(({ key }) => key));
    return Object.fromEntries(kept.map(({ value }, at) => [keys[at], value]));
  }

  return (line) => {
    const text = stripVTControlCharacters(line.text);
    const jsonAt = text.search(/(?:\[\s*)?\{\s*"/);
    const json = jsonAt < 0 ? undefined : jsonIn(text.slice(jsonAt));
    const words = json ? text.slice(0, jsonAt) : text;
    // Half of a JSON object would pass for a line with other keys.
    if (jsonAt >= 0 && !json && !line.isEnded) return undefined;
    const fields = fieldsIn(words.replace(TIME_STAMP, '""'), json !== undefined);
    if (!json) return fields && recordOf(line, fields, 'text');
    const isWhole = isFields(json) && Object.keys(json).some((key) => has('tick', key));
    if (isWhole || (!fields && isFields(json))) return recordOf(line, json as Fields, 'json');
    return fields && recordOf(line, { ...fields, state: json }, 'json');
  };
}

function jsonIn(text: string): unknown {
  try {
    return parseLine(text);
  } catch {
    return undefined;
  }
}
