// Says what one object holds. It changes nothing, and leaves nothing out without a word.
import { builtInName, isTypedArray } from './built-ins.js';
import { type Lineage, lineageOf } from './class-of.js';
import {
  type Contents,
  contentsOf,
  isAbsent,
  NO_KEYS,
  STATE_VALUES_MAX,
  TOO_MANY_VALUES,
} from './contents.js';
import { type Fields, fieldsOf, hasGetter, keyCountOf, type MayCall, valuesOf } from './fields.js';
import { isUnique } from './hidden-class.js';
import { type Layout, learnLayout } from './layouts.js';
import { builtInContent, checkProxy, libraryContent, unreadable } from './special-objects.js';

/** A table of ids seldom keeps its layout for long, so only some of the unknown ones are learned. */
const MISSES_PER_LESSON = 31;
let misses = 0;

/** A collection with fields of its own holds both. */
function joined(content: Contents, names: string[], values: unknown[]): Contents {
  if (content.kind === 'map') {
    const keys = [...content.keys, ...names.map((name) => `(${name})`)];
    return contentsOf('map', keys, [...content.values, ...values]);
  }
  if (content.kind === 'array') {
    const keys = [...Array.from(content.values.keys(), String), 'length', ...names];
    return contentsOf('object', keys, [...content.values, content.values.length, ...values]);
  }
  const [value] = content.values;
  const whole = isTypedArray(value)
    ? new (Reflect.get(globalThis, builtInName(value)))(
        value.buffer,
        value.byteOffset,
        value.length,
      )
    : value;
  const [key, held] =
    content.kind === 'set' ? ['(members)', new Set(content.values)] : ['(value)', whole];
  return contentsOf('object', [key, ...names], [held, ...values]);
}

function withFields(
  object: object,
  content: Contents,
  fields: Fields,
  values: unknown[],
): Contents {
  const { names, lineage } = fields;
  // What a collection adds is often just behaviour, such as a comparator.
  const contents = values.every((value) => isAbsent(value, object))
    ? content
    : joined(content, names, values);
  // A copy holds a date as a text, which can have no class.
  const isText = contents.kind === 'leaf' && typeof contents.values[0] === 'string';
  if (!isText) contents.type = lineage.type;
  return contents;
}

function examine(object: object, lineage: Lineage, mayCall: MayCall): Contents {
  const whole = libraryContent(object, lineage, mayCall);
  if (whole) return Object.assign(whole, { type: lineage.type });
  const content = builtInContent(object, lineage);
  if (content && content.values.length > STATE_VALUES_MAX) throw TOO_MANY_VALUES;
  let fields = fieldsOf(object, lineage, !!content);
  const keyCount = keyCountOf(object, fields);
  let values = valuesOf(object, fields, false, mayCall);
  // The first reading must give what the next would, since peers do not read an object equally often.
  if (keyCountOf(object, fields) !== keyCount) {
    fields = fieldsOf(object, lineage, !!content);
    values = valuesOf(object, fields, false, mayCall);
  }
  if (content) return withFields(object, content, fields, values);
  const { builtIn, prototypes, type } = lineage;
  const isClosed = builtIn && builtIn !== 'EventTarget' && prototypes.length === 0;
  if (isClosed && values.every((value) => typeof value === 'function')) {
    throw unreadable(builtInName(object) === 'Object' ? `native ${builtIn}` : builtInName(object));
  }
  if (values.length === 0) checkProxy(object);
  // Which getters are called depends on whether the fields hold data.
  const hasOnlyFunctions =
    fields.keys.length > 0 && fields.keys.every((_, at) => typeof values[at] === 'function');
  if (!builtIn && !hasOnlyFunctions) learnLayout(object, fields);
  return contentsOf('object', fields.names, values, type);
}

function readByLayout(object: object, layout: Layout, mayCall: MayCall): Contents | undefined {
  const { kind, fields, isListed, ownNames, ownSymbols } = layout;
  if (kind === 'array') return contentsOf(kind, NO_KEYS, object as unknown[]);
  if (kind === 'leaf') return contentsOf(kind, NO_KEYS, [object]);
  if (kind === 'set') return contentsOf(kind, NO_KEYS, [...(object as Set<unknown>)]);
  if (kind === 'map') {
    const map = object as Map<unknown, unknown>;
    return contentsOf(kind, [...map.keys()], [...map.values()]);
  }
  const { keys, names, lineage } = fields;
  if (names.length === 0) checkProxy(object);
  const isSimple = isListed && keys.length === names.length;
  const values = isSimple ? Object.values(object) : valuesOf(object, fields, isListed, mayCall);
  const hasGrown = keyCountOf(object, fields) > ownNames.length + ownSymbols.length;
  if (hasGrown || values.length !== names.length) return undefined;
  return contentsOf('object', names, values, lineage.type, layout);
}

/** Needs no layout, for a plain object with nothing but data under names. */
function readTable(object: object, { prototypes, builtIn }: Lineage): Contents | undefined {
  if (builtIn || prototypes.length > 0 || Array.isArray(object)) return undefined;
  if (++misses % MISSES_PER_LESSON === 0 && !isUnique(object)) return undefined;
  const names = Object.getOwnPropertyNames(object);
  if (Object.getOwnPropertySymbols(object).length > 0 || hasGetter(object, names)) return undefined;
  if (names.length === 0) checkProxy(object);
  const values: unknown[] = [];
  for (const name of names) values.push((object as Record<string, unknown>)[name]);
  return contentsOf('object', names, values);
}

const always = () => true;

/** Throws a Refusal for what cannot be read. The values of an array are that array itself. */
export function readObject(object: object, layout?: Layout, mayCall: MayCall = always): Contents {
  if (Array.isArray(object) && object.length > STATE_VALUES_MAX) throw TOO_MANY_VALUES;
  const contents = layout && readByLayout(object, layout, mayCall);
  if (contents) return contents;
  const lineage = lineageOf(Object.getPrototypeOf(object));
  return readTable(object, lineage) ?? examine(object, lineage, mayCall);
}
