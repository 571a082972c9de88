// Objects whose fields are not their content: the engine's own, and those of some libraries.
import { builtInName, bytesOf, isTypedArray, Refusal } from './built-ins.js';
import type { Lineage } from './class-of.js';
import {
  type Contents,
  contentsOf,
  NO_KEYS,
  STATE_VALUES_MAX,
  TOO_MANY_VALUES,
} from './contents.js';
import { declarations } from './declarations.js';
import { callGetter, type MayCall } from './fields.js';

const CLOSED =
  /^(Weak|WebAssembly\.|Intl\.)|^(Promise|FinalizationRegistry|Blob|File|CryptoKey)$|Iterator|Generator$|Stream$/;
/** Members that wasm-bindgen, Embind and Emscripten's WebIDL binder give to their handles. */
const HANDLE_MEMBERS = ['__wbg_ptr', '__destroy_into_raw', 'isAliasOf', '__destroy__'];
const RELEASES = ['free', 'delete', 'destroy', 'dispose'];

const leaf = (value: unknown): Contents => contentsOf('leaf', NO_KEYS, [value]);

function listOf(items: object): unknown[] {
  const values = [];
  for (const item of items as Iterable<unknown>) {
    if (values.push(item) > STATE_VALUES_MAX) throw TOO_MANY_VALUES;
  }
  return values;
}

function collection(kind: 'array' | 'set' | 'map', items: object): Contents {
  const values = Array.isArray(items) ? items : listOf(items);
  if (kind !== 'map') return contentsOf(kind, NO_KEYS, values);
  return contentsOf(
    kind,
    values.map(([key]) => key),
    values.map(([, value]) => value),
  );
}

export function unreadable(name: string): Refusal {
  const advice = name.startsWith('Weak')
    ? 'Return a Map, a Set or an array of what it holds'
    : 'Return the plain values that it stands for';
  return new Refusal(
    `holds ${/^[AEIO]/.test(name) ? 'an' : 'a'} ${name}`,
    `Its content cannot be read. ${advice}, or list the path under \`ignore\`.`,
  );
}

function isHandle(object: object): boolean {
  if (HANDLE_MEMBERS.some((name) => name in object)) return true;
  if (!RELEASES.some((name) => name in object)) return false;
  const names = Object.keys(object);
  return names.length === 1 && /^_*(ptr|pointer)$/.test(names[0]);
}

/** For an object that lists no keys. An empty proxy is trusted only if it lists its target's. */
export function checkProxy(object: object): void {
  const [target, handler] = declarations()?.proxies.get(object) ?? [];
  if (!target || !handler) return;
  if (Object.keys(target).length === 0 && (!handler.get || handler.ownKeys?.length)) return;
  throw unreadable('Proxy that lists no keys');
}

/**
 * The whole content of a library's collection or cell. Its fields are caches, counters, subscribers
 * and a tree whose shape depends on the order of insertion, so they differ between equal ones.
 */
export function libraryContent(
  object: object,
  { prototypes, builtIn, isOwn, accessors }: Lineage,
  mayCall: MayCall,
): Contents | undefined {
  if (prototypes.length === 0 || builtIn) return undefined;
  if (isHandle(object)) {
    throw new Refusal(
      'holds a handle into WebAssembly',
      "What it points to cannot be read. Return the values themselves, such as a body's position and velocity, or the engine's snapshot.",
    );
  }
  if ('hasRef' in object && 'unref' in object) throw unreadable('timer');
  const call = (method: string) => Reflect.get(object, method).call(object);
  const isImmutable = (sort: string) => `@@__IMMUTABLE_${sort}__@@` in object;
  if (isImmutable('RECORD')) {
    return { ...collection('map', call('toSeq')), kind: 'object' };
  }
  if (isImmutable('ITERABLE')) {
    const kind = isImmutable('KEYED') ? 'map' : isImmutable('INDEXED') ? 'array' : 'set';
    return collection(kind, object);
  }
  // A cell holds one value, behind one way to read it and one to write it.
  const isMethod = (name: string, parameters: number) =>
    prototypes.some(
      (each) => Object.getOwnPropertyDescriptor(each, name)?.value?.length === parameters,
    );
  if (!isOwn && accessors.join() === 'value') {
    const value = mayCall('value') ? callGetter(object, 'value', 'value') : null;
    return contentsOf('object', ['value'], [value]);
  }
  if (!isOwn && isMethod('get', 0) && isMethod('set', 1)) {
    return contentsOf('object', ['value'], [mayCall('value') ? call('get') : null]);
  }
  const name = Symbol.iterator in object && builtInName(object);
  if (name === 'Map' || name === 'Set') return collection(name === 'Map' ? 'map' : 'set', object);
  return undefined;
}

/** What a built-in holds apart from any fields that were set on it. Undefined if nothing. */
export function builtInContent(object: object, { builtIn }: Lineage): Contents | undefined {
  if (Array.isArray(object)) return collection('array', object);
  if (isTypedArray(object)) {
    // Not every engine that gets a copy has halves, and floats hold them exactly.
    const isHalves = Reflect.get(object, Symbol.toStringTag) === 'Float16Array';
    return leaf(isHalves ? new Float32Array(object as Float32Array) : object);
  }
  if (builtIn === 'Map' || builtIn === 'Set') {
    return collection(builtIn === 'Map' ? 'map' : 'set', object);
  }
  if (object instanceof Error) return undefined;
  if (!builtIn && !(Symbol.toStringTag in object)) return undefined;
  const name = builtInName(object);
  if (name === 'Date') return leaf(`Date(${(object as Date).getTime()})`);
  if (name === 'RegExp') return leaf(`RegExp(${object}, ${(object as RegExp).lastIndex})`);
  if (/^(Number|Boolean|BigInt|String|URL|URLSearchParams|Temporal\.\w+)$/.test(name)) {
    return leaf(`${name}(${object})`);
  }
  if (name === 'Headers' || name === 'FormData') return collection('array', object);
  if (name === 'DataView') return leaf(bytesOf(object as DataView));
  if (name.endsWith('ArrayBuffer')) return leaf(new Uint8Array(object as ArrayBuffer));
  if (name === 'WebAssembly.Memory') return leaf(new Uint8Array(Reflect.get(object, 'buffer')));
  if (name === 'WebAssembly.Global') return collection('array', [Reflect.get(object, 'value')]);
  if (CLOSED.test(name)) throw unreadable(name);
  return undefined;
}
