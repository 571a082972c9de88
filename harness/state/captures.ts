import { madeDistinct } from './built-ins.js';
import { declarations } from './declarations.js';

/** The variables that a function captures, with those of the functions among them, as one object. */
export function capturesOf(made: unknown): object | undefined {
  const closureOf = declarations()?.closureOf;
  const closure = closureOf?.(made);
  if (!closureOf || !closure) return undefined;
  const names: string[] = [];
  const values: unknown[] = [];
  const closures = new Set([closure]);
  for (const each of closures) {
    const ownNames = each.names.split(' ');
    for (const [at, value] of each.read().entries()) {
      const inner = closureOf(value);
      if (inner) closures.add(inner);
      if (typeof value === 'function' || value === undefined) continue;
      names.push(ownNames[at]);
      values.push(value);
    }
  }
  if (names.length === 0) return undefined;
  // It stays the same object, as a field would, for `ignore` to know it by.
  closure.holder ??= {};
  const { holder } = closure;
  for (const name in holder) holder[name] = undefined;
  for (const [at, name] of madeDistinct(names).entries()) holder[name] = values[at];
  return holder;
}
