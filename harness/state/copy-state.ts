import { InputError } from '../plumbing/input-error.js';
import {
  builtInName,
  contentOfFieldless,
  isTypedArray,
  OPAQUE,
  type TypedArray,
} from './built-ins.js';
import { STATE_DEPTH_MAX, STATE_VALUES_MAX } from './limits.js';
import { plainForm } from './plain-form.js';

const PATH_SEGMENTS_SHOWN = 12;

/** A deep copy as plain data. Anything else is refused with its path. */
export function copyState(state: unknown): unknown {
  const path: string[] = [];
  const ancestors = new Set<object>();
  let values = 0;

  function refuse(problem: string, advice: string): never {
    const cut = path.length > PATH_SEGMENTS_SHOWN ? '…' : '';
    const place = path.length ? ` at ${path.slice(0, PATH_SEGMENTS_SHOWN).join('.')}${cut}` : '';
    throw new InputError(`state() ${problem}${place}. ${advice}`);
  }

  function copyChild(key: unknown, value: unknown): unknown {
    path.push(typeof key === 'object' ? '(key)' : String(key));
    const copied = copy(value);
    path.pop();
    return copied;
  }

  function copyContainer(value: object): unknown {
    if (Array.isArray(value)) return Array.from(value, (item, index) => copyChild(index, item));
    if (value instanceof Set) return new Set([...value].map((item) => copyChild('(member)', item)));
    if (value instanceof Map) {
      return new Map([...value].map(([key, item]) => [copyChild(key, key), copyChild(key, item)]));
    }
    const entries = Object.entries(value);
    const content = entries.length === 0 ? contentOfFieldless(value) : undefined;
    if (content === OPAQUE) {
      refuse(`holds a ${builtInName(value)}`, 'Its content cannot be read: return plain data.');
    }
    if (content !== undefined) return copy(content);
    return Object.fromEntries(entries.map(([key, item]) => [key, copyChild(key, item)]));
  }

  function copy(value: unknown): unknown {
    if (++values > STATE_VALUES_MAX) {
      const limit = STATE_VALUES_MAX.toLocaleString('en-US');
      refuse(`passes the limit of ${limit} values`, 'Put bulk numbers in typed arrays.');
    }
    if (typeof value === 'function' || typeof value === 'symbol') {
      refuse(`holds a ${typeof value}`, 'Return plain data only.');
    }
    if (typeof value !== 'object' || value === null) return value;
    if (isTypedArray(value)) return copyTypedArray(value);
    if (ancestors.has(value)) refuse('is cyclic', 'Replace the back reference with an id.');
    if (path.length >= STATE_DEPTH_MAX) {
      refuse(`is nested deeper than the limit of ${STATE_DEPTH_MAX}`, 'Return lists as arrays.');
    }
    ancestors.add(value);
    const copied = copyContainer(plainForm(value));
    ancestors.delete(value);
    return copied;
  }

  return copy(state);
}

function copyTypedArray(array: TypedArray): unknown {
  const Kind = Reflect.get(globalThis, builtInName(array)) as new (source: TypedArray) => unknown;
  return new Kind(array);
}
