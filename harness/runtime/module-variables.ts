// Only a copy of the bundle that is made for diagnosis imports this. It lists the variables that
// outlast a match, and can put each back as it was at import.
import type { Subject } from '../contract/subject.js';

export interface VariablePlace {
  name: string;
  file: string;
  line: number;
}

interface Variable extends VariablePlace {
  /** It was given what `require` returns, and so is the last to be named for that. */
  isImported: boolean;
  get(): unknown;
  set(value: unknown): void;
}

interface PrivateField {
  name: string;
  has(owner: object): boolean;
  get(owner: object): unknown;
  set(owner: object, value: unknown): void;
}

/** Something of an object that play can change, and what it held at import. */
interface Part {
  read(): ArrayLike<unknown>;
  write(saved: never): void;
}

type Saved = { part: Part; values: ArrayLike<unknown> };

const FUNCTION_KEYS = ['name', 'length', 'arguments', 'caller'];

const variables: Variable[] = [];
const privateFields: PrivateField[] = [];
/** Each variable's value at import, and the parts of the objects that it is the nearest way to. */
const atImport = new Map<Variable, { value: unknown; parts: Saved[] }>();
/** The objects that have been saved, or are no state of a module. */
const known = new Set<unknown>([globalThis, Math, JSON, Reflect, console, globalThis.process]);
/** Classes and `exports`, whose fields are variables of their own. */
const holders = new Map<object, { holder: Variable; names: Set<string> }>();
/** How many modules are running their first code. The import of the bundle is one. */
let depth = 1;
let unset: Variable[] = [];

function valueIn({ get }: Variable): unknown {
  try {
    return get();
  } catch {
    // Its declaration has not run.
    return undefined;
  }
}

const ownValue = (owner: object, key: PropertyKey) =>
  Reflect.getOwnPropertyDescriptor(owner, key)?.value;

function bytesOf(value: object): Uint8Array | undefined {
  const data = value instanceof WebAssembly.Memory ? value.buffer : value;
  if (data instanceof ArrayBuffer) return data.byteLength ? new Uint8Array(data) : Uint8Array.of();
  if (!ArrayBuffer.isView(data)) return undefined;
  return bytesOf(data.buffer)?.subarray(data.byteOffset, data.byteOffset + data.byteLength);
}

function propertiesOf(owner: object): Part {
  const keys = () =>
    Reflect.ownKeys(owner).filter(
      (key) => 'value' in Object(Reflect.getOwnPropertyDescriptor(owner, key)),
    );
  return {
    read: () => keys().flatMap((key) => [key, ownValue(owner, key)]),
    write(saved: PropertyKey[]) {
      const kept = new Set(saved.filter((_, at) => at % 2 === 0));
      for (const key of keys()) if (!kept.has(key)) Reflect.deleteProperty(owner, key);
      for (let at = 0; at < saved.length; at += 2) Reflect.set(owner, saved[at], saved[at + 1]);
    },
  };
}

function contentsOf(owner: object): Part | undefined {
  if (owner instanceof Date) {
    return { read: () => [owner.getTime()], write: ([time]: number[]) => owner.setTime(time) };
  }
  if (!(owner instanceof Map || owner instanceof Set)) return undefined;
  return {
    read: () => [...owner.entries()].flat(),
    write(saved: unknown[]) {
      owner.clear();
      for (let at = 0; at < saved.length; at += 2) {
        if (owner instanceof Map) owner.set(saved[at], saved[at + 1]);
        else owner.add(saved[at]);
      }
    },
  };
}

function partsOf(owner: object): Part[] {
  if (Array.isArray(owner)) {
    const write = (saved: unknown[]) => Object.assign(owner, saved, { length: saved.length });
    return [{ read: () => Array.from(owner), write }];
  }
  if (bytesOf(owner)) {
    const bytes = () => bytesOf(owner) as Uint8Array;
    const write = (saved: Uint8Array) => bytes().fill(0).set(saved.subarray(0, bytes().length));
    return [{ read: () => bytes().slice(), write }];
  }
  const hidden = privateFields
    .filter(({ has }) => has(owner))
    .map(({ get, set }) => ({
      read: () => [get(owner)],
      write: ([value]: unknown[]) => set(owner, value),
    }));
  return [propertiesOf(owner), contentsOf(owner) ?? [], hidden].flat();
}

/** The fields of classes that are not listed yet. */
function newFields(): Variable[] {
  return [...holders].flatMap(([owner, { holder, names }]) => {
    const open = Object.getOwnPropertyNames(owner)
      .filter((name) => !FUNCTION_KEYS.includes(name))
      .map((name) => ({
        name,
        get: () => ownValue(owner, name),
        set: (_: object, value: unknown) => Reflect.set(owner, name, value),
      }));
    return [...open, ...privateFields.filter(({ has }) => has(owner))]
      .filter(({ name }) => !names.has(name) && names.add(name))
      .map(({ name, get, set }) => ({
        ...holder,
        name: `${holder.name}.${name}`,
        get: () => get(owner),
        set: (value: unknown) => set(owner, value),
      }));
  });
}

/** Breadth first, so that an object belongs to the variable that holds it most directly. */
function save(declared: Variable[]): void {
  const own = declared.filter(({ isImported }) => !isImported);
  const imported = declared.filter(({ isImported }) => isImported);
  for (const holder of [...own, ...imported]) {
    const value = valueIn(holder) as object;
    const isHolder =
      typeof value === 'function' || (holder.name === 'exports' && Object(value) === value);
    if (isHolder && !known.has(value)) holders.set(value, { holder, names: new Set() });
    if (isHolder) known.add(value);
  }
  const queue = [...own, ...newFields(), ...imported].map((variable) => {
    const saved = { value: valueIn(variable), parts: [] as Saved[] };
    atImport.set(variable, saved);
    return saved;
  });
  for (const { value, parts } of queue) {
    if (Object(value) !== value || known.has(value)) continue;
    known.add(value);
    for (const part of partsOf(value as object)) {
      const values = part.read();
      parts.push({ part, values });
      for (const inner of Array.isArray(values) ? values : []) {
        if (Object(inner) === inner) queue.push({ value: inner, parts });
      }
    }
  }
}

function isChanged({ part, values }: Saved): boolean {
  const now = part.read();
  if (now.length !== values.length) return true;
  for (let at = 0; at < now.length; at++) if (!Object.is(now[at], values[at])) return true;
  return false;
}

/** What the inserted code calls. */
const registry = {
  get isImporting() {
    return depth > 0;
  },
  addVariables(list: Variable[]) {
    variables.push(...list);
    unset.push(...list);
  },
  addFields: (list: PrivateField[]) => privateFields.push(...list),
  /** A module that is imported late gives its variables their first values only then. */
  enter() {
    if (depth++ === 0) unset = variables.filter((variable) => valueIn(variable) === undefined);
  },
  leave() {
    if (--depth === 0)
      save(unset.filter((variable) => valueIn(variable) !== undefined || !atImport.has(variable)));
  },
};
Reflect.set(globalThis, '__lockcheckVariables', registry);

/** Puts back each variable that has changed and is chosen. */
function reset(choose: (place: VariablePlace) => boolean): void {
  for (const field of newFields()) atImport.set(field, { value: undefined, parts: [] });
  const changes = [...atImport].map(([variable, { value, parts }]) => ({
    variable,
    value,
    isReplaced: !Object.is(valueIn(variable), value),
    parts: parts.filter(isChanged),
  }));
  for (const { variable, value, isReplaced, parts } of changes) {
    const { name, file, line } = variable;
    if ((!isReplaced && parts.length === 0) || !choose({ name, file, line })) continue;
    if (isReplaced) variable.set(value);
    for (const { part, values } of parts) part.write(values as never);
  }
}

/**
 * The subject, but with variables put back between the second peer's earlier matches and its next.
 * Each variable that had changed is reported as a probe, whose name is its place in JSON.
 *
 * @param chosen The names of those probes, for the variables to put back. Default: all.
 */
export function withReset(subject: Subject, earlierMatches: number, chosen?: string[]): Subject {
  depth = 1;
  registry.leave();
  let matches = 0;
  const create: Subject['create'] = (peer) => {
    if (peer.index > 0 && matches++ === earlierMatches) {
      reset((place) => {
        const probe = JSON.stringify(place);
        peer.reached(probe);
        return chosen?.includes(probe) ?? true;
      });
    }
    return subject.create(peer);
  };
  return Object.create(subject, { create: { value: create } });
}
