// One loop for all objects looks up every field by name, which takes three times as long as the
// plain loads of a function that is written for one layout.
import { areAlike } from './hidden-class.js';
import type { Layout, ReadFields } from './layout.js';
import { blend, mix, PATH_FACTOR } from './mixing.js';
import { double, doubleWords, saltOf, WORK } from './words.js';

/** Ids as keys can make layouts without end. */
const SOURCES_MAX = 500;
/** Each module instance has its own classes, but they can share the code. */
const factories = new Map<string, (...bindings: unknown[]) => ReadFields>();

function fieldSource({ keys, keyWords }: Layout, at: number): string {
  const [keyLow, keyHigh] = keyWords.subarray(2 * at);
  return `
    value = ${at < keys.length ? `object[${JSON.stringify(keys[at])}]` : `hidden[${at - keys.length}]`};
    if (value !== undefined) {
      if (typeof value === 'number' && (value * value > 0 || Object.is(value, 0))) {
        double[0] = value;
        low = doubleWords[0];
        high = doubleWords[1];
      } else {
        const below = (Math.imul(path, ${PATH_FACTOR}) + ${keyLow}) | 0;
        const hint = hints[${at}];
        const isObject = typeof value === 'object' && value !== null;
        const fits = isObject && hint?.compiled !== undefined && hint.example !== undefined && areAlike(value, hint.example) && !trees.excepted?.has(value);
        if (fits ? !hint.compiled(trees, value, Math.imul(factor, ${PATH_FACTOR}), below) : !trees.readValue(value, hints, ${at}, factor, below)) return false;
        low = sums[0];
        high = isObject ? ~sums[1] : sums[1];
        if (sums[2] !== 0) classes = (classes + mix(blend(${keyLow}, low) ^ sums[2])) | 0;
      }
      blended = Math.imul(${keyLow} + low, 0x9e3779b1);
      blended ^= blended >>> 15;
      share = ((high ^ ${keyHigh}) + blended) | 0;
      share = Math.imul(share ^ (share >>> 16), 0x85ebca6b);
      share = Math.imul(share ^ (share >>> 13), 0xc2b2ae35);
      share ^= share >>> 16;
      main = (main + share) | 0;
      extra = (extra + Math.imul(share | 1, ((share << 16) | (share >>> 16)) + blended)) | 0;
    }`;
}

/** The mixing is written out, since peers run with little room for inlining. */
function sourceOf(layout: Layout): string {
  const { keys, names, lineage } = layout;
  return `return (trees, object, factor, path) => {
    // A hidden class says nothing of numbered keys, which would come first.
    for (const key in object) { if (key !== firstKey) return false; break; }
    if ((trees.work += ${WORK.object + names.length}) > ${WORK.smallMax}) return false;
    const { sums } = trees;
    ${names.length > keys.length ? 'const hidden = readPrivate(object);' : ''}
    ${lineage.type ? 'trees.instances.push(trees.node, factor, path, id);' : ''}
    let main = ${saltOf('object', 0)}, extra = 0, classes = id, value, low = 0, high = 0, blended = 0, share = 0;
    ${names.map((_, at) => fieldSource(layout, at)).join('')}
    sums[0] = main;
    sums[1] = extra;
    sums[2] = classes;
    return true;
  }`;
}

/** Undefined for a layout that is left to the general walk. */
export function compileLayout(layout: Layout): ReadFields | undefined {
  const { hints, lineage, keys, getters, isListed } = layout;
  if (!isListed || getters.length > 0 || hints.length === 0 || hints.length > WORK.smallMax)
    return undefined;
  const { readPrivate, type } = lineage;
  const tools = { areAlike, blend, mix, double, doubleWords };
  const bindings = { ...tools, hints, readPrivate, id: type?.id ?? 0, firstKey: keys[0] };
  const source = sourceOf(layout);
  if (!factories.has(source) && factories.size < SOURCES_MAX) {
    factories.set(source, new Function(...Object.keys(bindings), source) as never);
  }
  return factories.get(source)?.(...Object.values(bindings));
}
