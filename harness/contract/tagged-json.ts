// JSON for plain data that JSON alone would change: each such value becomes `{ "$tag": content }`.
import { InputError } from '../plumbing/input-error.js';
import { builtInName, bytesOf, isTypedArray } from '../state/built-ins.js';

const NESTING_MAX = 100;
const SPECIAL_NUMBERS = ['-0', 'NaN', 'Infinity', '-Infinity'];
const TYPED_ARRAY = /^(Big)?(Int|Uint|Float)\d+(Clamped)?Array$/;

export const mapValues = (object: object, map: (value: unknown) => unknown) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value)]));

function tagOf(object: object): string | undefined {
  const keys = Object.keys(object);
  return keys.length === 1 && keys[0].startsWith('$') ? keys[0] : undefined;
}

function checkDepth(depth: number): void {
  if (depth > NESTING_MAX)
    throw new InputError(`is nested deeper than the limit of ${NESTING_MAX}`);
}

export function toTagged(value: unknown, depth = 0): unknown {
  checkDepth(depth);
  const inner = (item: unknown) => toTagged(item, depth + 1);
  if (typeof value === 'number') {
    if (Object.is(value, -0)) return { $number: '-0' };
    return Number.isFinite(value) ? value : { $number: String(value) };
  }
  if (typeof value === 'bigint') return { $bigint: String(value) };
  if (value === undefined) return { $undefined: true };
  if (typeof value === 'function' || typeof value === 'symbol') {
    throw new InputError(`holds a ${typeof value}, which a case cannot store`);
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return Array.from(value, inner);
  if (value instanceof Map) return { $map: [...value].map(inner) };
  if (value instanceof Set) return { $set: [...value].map(inner) };
  if (value instanceof Date) return { $date: inner(value.getTime()) };
  if (isTypedArray(value)) return { [`$${builtInName(value)}`]: Array.from(value, inner) };
  if (value instanceof ArrayBuffer) return { $buffer: [...bytesOf(new DataView(value))] };
  if (builtInName(value) !== 'Object') {
    throw new InputError(`holds a ${builtInName(value)}, which a case cannot store`);
  }
  const fields = mapValues(value, inner);
  return tagOf(fields) ? { $object: fields } : fields;
}

function untag(tag: string, content: unknown, inner: (item: unknown) => unknown): unknown {
  if (tag === '$undefined') return undefined;
  if (tag === '$number' && SPECIAL_NUMBERS.includes(content as string)) return Number(content);
  if (tag === '$bigint' && /^-?\d+$/.test(String(content))) return BigInt(content as string);
  if (tag === '$date' && typeof inner(content) === 'number')
    return new Date(inner(content) as number);
  if (Array.isArray(content)) {
    const items = content.map(inner);
    if (tag === '$set') return new Set(items);
    if (tag === '$buffer') return Uint8Array.from(items as number[]).buffer;
    if (tag === '$map' && items.every(Array.isArray)) return new Map(items as [unknown, unknown][]);
    const Kind = TYPED_ARRAY.test(tag.slice(1)) && Reflect.get(globalThis, tag.slice(1));
    const itemType = tag.startsWith('$Big') ? 'bigint' : 'number';
    if (Kind && items.every((item) => typeof item === itemType)) return Kind.from(items);
  } else if (tag === '$object' && typeof content === 'object' && content !== null) {
    return mapValues(content, inner);
  }
  throw new InputError(
    `holds ${JSON.stringify({ [tag]: content }).slice(0, 80)}, which is no known value`,
  );
}

export function fromTagged(json: unknown, depth = 0): unknown {
  checkDepth(depth);
  if (typeof json !== 'object' || json === null) return json;
  const inner = (item: unknown) => fromTagged(item, depth + 1);
  if (Array.isArray(json)) return json.map(inner);
  const tag = tagOf(json);
  return tag ? untag(tag, Reflect.get(json, tag), inner) : mapValues(json, inner);
}

/** Most arguments are a few numbers and strings, which a case stores as they are. */
function isSimple(value: unknown): boolean {
  const isLeaf = (leaf: unknown) =>
    typeof leaf === 'number' || typeof leaf === 'string' || typeof leaf === 'boolean';
  if (typeof value !== 'object' || value === null) return isLeaf(value);
  const prototype = Object.getPrototypeOf(value);
  return (
    (prototype === null || prototype === Object.prototype) && Object.values(value).every(isLeaf)
  );
}

/** The value as it will be after a case has stored it, so that search and replay see the same. */
export function asStored<Value>(value: Value): Value {
  return (isSimple(value) ? copyOfArguments(value) : fromTagged(toTagged(value))) as Value;
}

/** A simulation may keep or change its arguments. This is many times faster than `structuredClone`. */
export function copyOfArguments(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOfArguments);
  if ((Object.getPrototypeOf(value) ?? Object.prototype) !== Object.prototype)
    return structuredClone(value);
  const copy: Record<string, unknown> = { ...value };
  for (const key in copy) if (typeof copy[key] === 'object') copy[key] = copyOfArguments(copy[key]);
  return copy;
}

/** A value as a case will store it. `what` names it if that cannot be done. */
export function storable<Value>(value: Value, what: string): Value {
  try {
    return asStored(value);
  } catch (error) {
    throw new InputError(`${what} ${(error as Error).message}.`);
  }
}
