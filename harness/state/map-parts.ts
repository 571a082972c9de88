import { isTypedArray } from './built-ins.js';
import { plainForm } from './plain-form.js';

type Replace = (child: unknown, key: string) => unknown;

/** A shallow copy with each child replaced. What has no named children is left as it is. */
function mapChildren(parent: unknown, replace: Replace): unknown {
  if (typeof parent !== 'object' || parent === null || isTypedArray(parent)) return parent;
  const value = plainForm(parent);
  if (Array.isArray(value)) return Array.from(value, (item, index) => replace(item, `${index}`));
  if (value instanceof Map) {
    const entries = [...value].map(([key, item]) => {
      const isNamed = typeof key === 'string' || typeof key === 'number';
      return [key, isNamed ? replace(item, `${typeof key} ${key}`) : item] as const;
    });
    return new Map(entries);
  }
  const fields = value instanceof Set ? [] : Object.entries(value);
  if (fields.length === 0) return value;
  return Object.fromEntries(fields.map(([key, item]) => [key, replace(item, `field ${key}`)]));
}

/**
 * A state with each of its parts replaced. A part lies two levels down, as `units.7` does, and its
 * id is the same in any state that has it.
 */
export function mapParts(state: unknown, replace: (part: unknown, id: string) => unknown): unknown {
  return mapChildren(state, (group, outer) =>
    mapChildren(group, (part, inner) => replace(part, `${outer.length} ${outer} ${inner}`)),
  );
}
