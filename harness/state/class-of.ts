import { type Declaration, declarations } from './declarations.js';
import { textDigest } from './words.js';

/** A class, as peers compare it and as a report shows it. */
export interface ClassName {
  id: number;
  text: string;
}

/** What all objects with one prototype have in common. */
export interface Lineage {
  /** Undefined for plain objects and built-ins. */
  type: ClassName | undefined;
  /** The prototypes that are not the engine's own, nearest first. */
  prototypes: object[];
  /** The nearest built-in class that it extends, other than Object. */
  builtIn: string | undefined;
  /** Whether the game declares any of its classes, as opposed to its dependencies. */
  isOwn: boolean;
  /** The getters of its classes that have a setter, and so stand for stored fields. */
  accessors: string[];
  privateNames: string[];
  readPrivate: ((object: object) => unknown[]) | undefined;
}

const PLAIN: Lineage = {
  type: undefined,
  prototypes: [],
  builtIn: undefined,
  isOwn: false,
  accessors: [],
  privateNames: [],
  readPrivate: undefined,
};
const lineages = new WeakMap<object, Lineage>();

const declarationOf = (key: unknown) => declarations()?.classes.get(key as object);

/** What stands for a class that state holds as a value. Undefined for any other function. */
export function standInForClass(value: object): string | undefined {
  const declared = declarationOf(value) ?? declarationOf(Reflect.get(value, 'prototype'));
  return declared && `(class ${declared.id})`;
}

/** Node writes these built-ins in JavaScript, and keeps their insides under symbols. */
export const WRITTEN_IN_JAVASCRIPT =
  /^(URL|URLSearchParams|Headers|EventTarget|DOMException|Buffer|Text(En|De)coder|Abort(Controller|Signal))$/;

/** Not through a getter, which may be the subject's or a shim's. */
const nameOf = (made: unknown): string =>
  String(Object.getOwnPropertyDescriptor(made ?? {}, 'name')?.value ?? '');

function isBuiltIn(made: object): boolean {
  const source = Function.prototype.toString.call(made);
  return WRITTEN_IN_JAVASCRIPT.test(nameOf(made)) || /\{\s*\[native code\]\s*\}\s*$/.test(source);
}

function privateReaderOf(declared: Declaration): [string[], (object: object) => unknown[]] {
  const { privateNames, readPrivate, weakNames, weakMaps } = declared;
  const weak = (weakMaps?.() ?? []).flatMap((map, at) =>
    map instanceof WeakMap ? [{ map, name: weakNames[at] }] : [],
  );
  const absent = privateNames.map(() => undefined);
  const read = (object: object) => readPrivate?.(object) ?? absent;
  return [
    [...privateNames, ...weak.map(({ name }) => name)],
    weak.length === 0
      ? read
      : (object) => [...read(object), ...weak.map(({ map }) => map.get(object))],
  ];
}

function trace(prototype: object): Lineage {
  const made = Object.getOwnPropertyDescriptor(prototype, 'constructor')?.value;
  const declared = declarationOf(prototype) ?? declarationOf(made);
  if (!declared && typeof made === 'function' && isBuiltIn(made)) {
    return { ...PLAIN, builtIn: nameOf(made) === 'Object' ? undefined : nameOf(made) };
  }
  const parent = lineageOf(Object.getPrototypeOf(prototype));
  const lineage = { ...parent, prototypes: [prototype, ...parent.prototypes] };
  const descriptors = Object.entries(Object.getOwnPropertyDescriptors(prototype));
  const accessors = descriptors.filter(([, { get, set }]) => get && set).map(([name]) => name);
  lineage.accessors = [...new Set([...parent.accessors, ...accessors])];
  lineage.isOwn ||= !!declared?.isOwn;
  // With no declaration to go by, the names of its methods are what a minifier leaves.
  const methods = descriptors
    .filter(([, { value }]) => typeof value === 'function')
    .map(([name]) => name);
  if (declared || methods.length > 0) {
    const id = (declared ? [declared.id] : methods).reduce(
      (sum, text) => (sum + textDigest(`${text} ${parent.type?.id}`).low) | 0,
      0,
    );
    const name = nameOf(made) || 'a class';
    lineage.type = { id, text: declared ? `${name} (${declared.place})` : name };
  }
  const [names, read] = declared ? privateReaderOf(declared) : [[], undefined];
  if (read && names.length > 0) {
    const inherited = parent.readPrivate;
    lineage.privateNames = [...parent.privateNames, ...names];
    lineage.readPrivate = inherited ? (object) => [...inherited(object), ...read(object)] : read;
  }
  return lineage;
}

export function lineageOf(prototype: object | null): Lineage {
  if (prototype === null || prototype === Object.prototype) return PLAIN;
  let lineage = lineages.get(prototype);
  if (!lineage) {
    lineage = trace(prototype);
    lineages.set(prototype, lineage);
  }
  return lineage;
}
