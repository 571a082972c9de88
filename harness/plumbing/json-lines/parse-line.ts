import { LineError } from './line-error.js';

// `JSON.parse` would round long integers and refuse NaN, and on Node 20 a reviver cannot see the
// source. So such numbers are first wrapped, as text, in an object under a key that no game uses.
const WRAPPER_KEY = '\0number';
const NEEDS_WRAPPING =
  /(?<=[\s:,[])-?(?:[1-9]\d{15,}(?:\.0+)?(?![\d.e])|nan(?:\(\w*\))?|inf(?:inity)?)/gi;
const ENDS_IN_WORD = /[:,[]\s*-?(?:na?|in?|infi(?:n|ni|nit)?)$/i;
const INTEGER_DIGITS_MAX = 400;
const UINT64_RANGE = 0x1_0000_0000_0000_0000;
/** Parsing a line recurses. */
export const LINE_DEPTH_MAX = 500;
const WIDTHS = {
  $f32: { Floats: Float32Array, bitsPattern: /^0x[\da-f]{8}$/i, example: '0x3f800000' },
  $f64: { Floats: Float64Array, bitsPattern: /^0x[\da-f]{16}$/i, example: '0x3ff0000000000000' },
};
const { buffer } = new Float64Array(1);
const scratch = {
  words: new Uint32Array(buffer),
  longs: new BigUint64Array(buffer),
  $f32: new Float32Array(buffer, 0, 1),
  $f64: new Float64Array(buffer),
};

/**
 * Parses one line of JSON as native programs write it: integers keep every bit, NaN and the
 * infinities may be bare words, and `{ "$f32": … }` and `{ "$f64": … }` become typed arrays.
 */
export function parseLine(text: string): unknown {
  const wrap = (token: string) => JSON.stringify({ [WRAPPER_KEY]: token });
  let parsed: unknown;
  try {
    parsed = JSON.parse(replaceNumbers(text, wrap));
  } catch {
    throw syntaxErrorIn(text);
  }
  return revive(parsed, 0);
}

function replaceNumbers(text: string, replace: (token: string) => string): string {
  let at = 0;
  let isInString = false;
  return text.replace(NEEDS_WRAPPING, (token, start: number) => {
    for (; at < start; at++) {
      if (text[at] === '\\') at++;
      else if (text[at] === '"') isInString = !isInString;
    }
    return isInString ? token : replace(token);
  });
}

function syntaxErrorIn(text: string): LineError {
  let cause = '';
  try {
    // Stand-ins of the same length keep the position right.
    JSON.parse(
      replaceNumbers(text, (token) => (/^-?\d/.test(token) ? token : '0'.padEnd(token.length))),
    );
  } catch (error) {
    cause = (error as Error).message;
  }
  const position = Number(/at position (\d+)/.exec(cause)?.[1]);
  const isCutShort =
    cause.startsWith('Unexpected end') || position >= text.length || ENDS_IN_WORD.test(text);
  if (isCutShort) return new LineError('ends before its JSON value does', true);
  return new LineError(`is not JSON: ${cause.replace(/ \(line \d+ column \d+\)$/, '')}`);
}

function revive(value: unknown, depth: number): unknown {
  if (typeof value === 'number') return canonical(value);
  if (typeof value !== 'object' || value === null) return value;
  if (depth > LINE_DEPTH_MAX) {
    throw new LineError(`is nested deeper than the limit of ${LINE_DEPTH_MAX} levels`);
  }
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length; at++) value[at] = revive(value[at], depth + 1);
    return value;
  }

  const fields = value as Record<string, unknown>;
  const keys = Object.keys(fields);
  if (keys[0] === WRAPPER_KEY) return unwrap(String(fields[WRAPPER_KEY]));
  for (const key of keys) fields[key] = revive(fields[key], depth + 1);
  const [tag] = keys;
  const isTagged = keys.length === 1 && (tag === '$f32' || tag === '$f64');
  return isTagged ? floatsFrom(tag, fields[tag]) : fields;
}

/** The typed array that a width's tag stands for. Each float is a number, or its bits in hex. */
function floatsFrom(tag: keyof typeof WIDTHS, content: unknown) {
  const { Floats, bitsPattern, example } = WIDTHS[tag];
  const items: unknown[] = Array.isArray(content) ? content : [content];
  const floats = new Floats(items.length);
  for (const [index, item] of items.entries()) {
    if (typeof item === 'number' || typeof item === 'bigint') {
      floats[index] = Number(item);
    } else if (typeof item === 'string' && bitsPattern.test(item)) {
      if (tag === '$f32') scratch.words[0] = Number(item);
      else scratch.longs[0] = BigInt(item);
      // From an array of the same type, since a NaN would lose its payload on the way through a number.
      floats.set(scratch[tag], index);
    } else {
      throw new LineError(`has a "${tag}" that holds neither a number nor bits like "${example}"`);
    }
  }
  return floats;
}

function unwrap(token: string): number | bigint {
  if (/inf/i.test(token)) return token.startsWith('-') ? -Infinity : Infinity;
  const digits = /^-?\d+/.exec(token)?.[0];
  if (digits === undefined) return Number.NaN;
  if (digits.length > INTEGER_DIGITS_MAX) {
    throw new LineError(`has an integer longer than the limit of ${INTEGER_DIGITS_MAX} digits`);
  }
  const [nearest, exact] = [Number(digits), BigInt(digits)];
  return Number.isFinite(nearest) && BigInt(nearest) === exact ? canonical(nearest) : exact;
}

/** 1e18 and its nineteen digits are one value, so they must get one type. */
function canonical(value: number): number | bigint {
  const magnitude = Math.abs(value);
  return magnitude > Number.MAX_SAFE_INTEGER && magnitude < UINT64_RANGE ? BigInt(value) : value;
}
