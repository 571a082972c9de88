import { builtInName, bytesOf, isObject, isTypedArray, type TypedArray } from './built-ins.js';

/** A value as a report shows it. */
export interface ShownValue {
  text: string;
  /** For a float: its bits in hexadecimal, 8 digits or 16. */
  bits?: string;
}

const TEXT_LENGTH_MAX = 200;
const ITEMS_MAX = 100;
const DEPTH_MAX = 1;
const CONTEXT_LENGTH = 40;
/** All that prints as nothing or as a space, but the plain space. */
const INVISIBLE = /(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

export const MISSING: ShownValue = { text: '(missing)' };

function escaped(character: string): string {
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return (
    SHORT_ESCAPES[character] ?? (code.length > 4 ? `\\u{${code}}` : `\\u${code.padStart(4, '0')}`)
  );
}

function quoted(text: string): string {
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  const inner = text
    .slice(0, TEXT_LENGTH_MAX + 1)
    .replaceAll('\\', '\\\\')
    .replaceAll(mark, `\\${mark}`);
  return `${mark}${inner.replace(INVISIBLE, escaped)}${mark}`;
}

function listed<Item>(
  brackets: string,
  items: Iterable<Item>,
  show: (item: Item) => string,
): string {
  const texts = [];
  for (const item of items) if (texts.push(show(item)) === ITEMS_MAX) break;
  return texts.length ? `${brackets[0]} ${texts.join(', ')} ${brackets[1]}` : brackets;
}

function textOf(value: unknown, depth: number): string {
  if (typeof value === 'string') return quoted(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function')
    return value.name ? `[Function: ${value.name}]` : '[Function (anonymous)]';
  if (!isObject(value)) return Object.is(value, -0) ? '-0' : String(value);
  const name = builtInName(value);
  if (depth > DEPTH_MAX) return `[${name}]`;
  const inner = (item: unknown) => textOf(item, depth + 1);
  if (Array.isArray(value)) return listed('[]', value, inner);
  if (isTypedArray(value))
    return `${name}(${value.length}) ${listed('[]', value as Uint8Array, inner)}`;
  if (value instanceof Set) return `Set(${value.size}) ${listed('{}', value, inner)}`;
  if (value instanceof Map) {
    return `Map(${value.size}) ${listed('{}', value, (entry) => entry.map(inner).join(' => '))}`;
  }
  if (value instanceof Date) return value.toJSON() ?? 'Invalid Date';
  if (value instanceof Error || value instanceof RegExp) return String(value);
  const fields = listed('{}', Object.entries(value), ([key, item]) => {
    return `${/^[#A-Za-z_$][\w$]*$/.test(key) ? key : quoted(key)}: ${inner(item)}`;
  });
  return name === 'Object' ? fields : `${name} ${fields}`;
}

export function showValue(value: unknown): ShownValue {
  if (typeof value === 'number') return showElement(Float64Array.of(value), 0);
  const text = textOf(value, 0);
  return { text: text.length > TEXT_LENGTH_MAX ? `${text.slice(0, TEXT_LENGTH_MAX)}…` : text };
}

/** Two texts that differ, shown so that they look different: from near the place, and with accents spelt out. */
export function showTexts(first: string, second: string): [ShownValue, ShownValue] {
  let same = 0;
  while (same < first.length && first[same] === second[same]) same++;
  const start = same > TEXT_LENGTH_MAX - CONTEXT_LENGTH ? same - CONTEXT_LENGTH : 0;
  const lookAlike = first.normalize() === second.normalize();
  const show = (whole: string) => {
    const { text } = showValue(whole.slice(start));
    return {
      text: (start > 0 ? '…' : '') + (lookAlike ? text.replace(/[^ -~…]/gu, escaped) : text),
    };
  };
  return [show(first), show(second)];
}

export function showElement(array: TypedArray, index: number): ShownValue {
  const text = textOf(array[index], 0);
  if (!(array instanceof Float32Array || array instanceof Float64Array)) return { text };
  const size = array.BYTES_PER_ELEMENT;
  const bytes = [...bytesOf(array).subarray(index * size, (index + 1) * size)].reverse();
  return { text, bits: `0x${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}` };
}
