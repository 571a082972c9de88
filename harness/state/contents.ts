import { grouped } from '../plumbing/text.js';
import { Refusal } from './built-ins.js';
import { capturesOf } from './captures.js';
import { type ClassName, standInForClass } from './class-of.js';
import type { Layout } from './layouts.js';
import type { Kind } from './words.js';

/** What one object of any sort holds. The digest, the copy and the search all read state as this. */
export interface Contents {
  kind: Kind;
  /** The names of an object's fields, or the keys of a Map. */
  keys: unknown[];
  values: unknown[];
  type: ClassName | undefined;
  layout: Layout | undefined;
}

export const NO_KEYS: never[] = [];

/** All are made here, so that the engine sees one shape. */
export const contentsOf = (
  kind: Kind,
  keys: unknown[],
  values: unknown[],
  type?: ClassName,
  layout?: Layout,
): Contents => ({ kind, keys, values, type, layout });

/** Objects, arrays and plain values in one state. A typed array counts as one. */
export const STATE_VALUES_MAX = 20_000_000;

/** Other keys are ids, which come and go. */
export const FIELD_NAME = /^#?[A-Za-z_$]([\w$]*[A-Za-z_$])?$|^(Symbol)?\(.*\)$/;

export const TOO_MANY_VALUES = new Refusal(
  `passes the limit of ${grouped(STATE_VALUES_MAX)} values`,
  'Put bulk numbers in typed arrays.',
);

/** A symbol or a class as a text, and a function as its variables. Undefined for a function that has none. */
export function standInFor(value: unknown, owner: object): unknown {
  if (typeof value === 'function') return standInForClass(value) ?? capturesOf(value, owner);
  if (typeof value !== 'symbol') return value;
  if (value.description) return value.toString();
  throw new Refusal('holds a symbol with no description', 'Give it one that tells it from others.');
}

export const isAbsent = (value: unknown, owner: object): boolean =>
  value === undefined || (typeof value === 'function' && standInFor(value, owner) === undefined);
