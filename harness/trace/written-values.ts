import { parseLine } from '../plumbing/json-lines/parse-line.js';

/** `12f` and `0e34` are more often hexadecimal than floats. */
const DECIMAL = /^(?!\d+(?:f|e\d+)$)([-+]?)0*(\d*)(?:\.(\d*))?(e[-+]?\d+)?f?$/i;
const NOT_FINITE = /^-?(?:nan(?:\(\w*\))?|inf(?:inity)?)$/i;
const HEXADECIMAL = /^0x[\da-f]+$/i;
/** Each is a mark between thousands, and the decimal mark that goes with it. */
const GROUPED = [
  [/^[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$/, /,/g],
  [/^[-+]?[1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2,})$/, /\./g],
  [/^[-+]?[1-9]\d{0,2}(?:[\s'’]\d{3})+(?:[.,]\d+)?$/, /[\s'’]/g],
];

function numberOf(text: string): unknown {
  if (NOT_FINITE.test(text)) return (parseLine(`[${text}]`) as unknown[])[0];
  if (HEXADECIMAL.test(text)) return numberOf(`${BigInt(text)}`);
  const [, sign, whole, fraction, exponent = ''] = DECIMAL.exec(text) ?? [];
  if (sign === undefined || !/^[-+]?\.?\d/.test(text) || text.length > 400) return undefined;
  const json = `${sign === '-' ? '-' : ''}${whole || 0}.${fraction || 0}${exponent}`;
  return (parseLine(`[${json}]`) as unknown[])[0];
}

/**
 * The values that a cell or a word may stand for. There are two where only the writer's locale
 * tells, as for `1,250`, and none for plain text.
 */
export function readingsOf(written: string): unknown[] {
  if (/^(?:true|false)$/i.test(written)) return [written.toLowerCase() === 'true'];
  // A spreadsheet may write a negative number as −5, (5) or 5-.
  const text = written.normalize('NFKC').replace(/^−(.*)|^\(([\d.]+)\)$|^([\d.,]+)-$/, '-$1$2$3');
  const ungrouped = GROUPED.filter(([form]) => form.test(text)).map(([, mark]) =>
    text.replace(mark, ''),
  );
  return [...ungrouped, text]
    .map((spelling) => numberOf(spelling.replace(',', '.')))
    .filter((value) => value !== undefined);
}

/** `4.100` is 4100 only where a whole number is expected. */
function withoutPoint(value: unknown): number | undefined {
  const isGrouped = typeof value === 'string' && /^-?[1-9]\d{0,2}\.\d{3}$/.test(value);
  return isGrouped ? Number(value.replace('.', '')) : undefined;
}

/** The whole number that a value is, or spells. */
export function wholeNumberOf(value: unknown, isHexadecimal = false): number | undefined {
  if (typeof value !== 'string') return Number.isSafeInteger(value) ? (value as number) : undefined;
  if (isHexadecimal && /^0*[\da-f]{1,12}$/i.test(value)) return Number.parseInt(value, 16);
  if (/^\d{1,15}$/.test(value)) return Number(value);
  const readings = [...readingsOf(value), withoutPoint(value)];
  return readings.find((one): one is number => Number.isSafeInteger(one));
}

/** Two values, of which one or both were written as text, in the form in which they are compared. */
export function readPair(...pair: [unknown, unknown]): [unknown, unknown] {
  const [lefts, rights] = pair.map((value) =>
    typeof value === 'string' ? readingsOf(value) : [value],
  );
  const shared = lefts.filter((left) => rights.some((right) => Object.is(left, right)));
  if (shared.length > 0) return [shared[0], shared[0]];
  if (
    pair.some((value, at) => `${withoutPoint(value)}` === `${pair[1 - at]}` && withoutPoint(value))
  )
    return [pair[0], pair[0]];
  // Bits are easier to compare by eye as they were written.
  const isBits = pair.some((value) => typeof value === 'string' && HEXADECIMAL.test(value));
  return lefts.length === 1 && rights.length === 1 && !isBits ? [lefts[0], rights[0]] : pair;
}
