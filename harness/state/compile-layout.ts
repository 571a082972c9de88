// One loop for all objects looks up every field by name, which takes three times as long as the
// plain loads of a function that is written for one layout.
import { areAlike } from './hidden-class.js';
import { type Layout, Site } from './layouts.js';
import { sums } from './mixing.js';
import { double, doubleWords, INDEX_FACTOR, saltOf, WORK } from './words.js';

/** Of a tree that is summed in place, which takes the stack. No small tree is this deep. */
export const DEPTH_MAX = 64;
/** Ids as keys can make layouts without end. */
const SOURCES_MAX = 500;
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
/** Each module instance has its own classes, but they can share the code. */
const factories = new Map<string, (...bindings: unknown[]) => Layout['compiled']>();

/** Adds `value`. The mixing is written out, since peers run with little room for inlining. */
const valueSource = (keyLow: unknown, keyHigh: unknown, site: string) => `
  if (typeof value === 'number' && (value * value > 0 || Object.is(value, 0))) {
    double[0] = value;
    low = doubleWords[0];
    high = doubleWords[1];
  } else if (typeof value === 'object' && value !== null) {
    const site = ${site}, { layout } = site, first = walk.instances.length, before = walk.work;
    const isFree = walk.isWhole || (site.skips === 0 && !walk.excepted?.has(value));
    const fits = isFree && layout?.compiled !== undefined && layout.example !== undefined && areAlike(value, layout.example);
    if (!(fits ? layout.compiled(walk, value, site, depth + 1) : walk.addTree(value, site, depth + 1))) return false;
    if (walk.work - before > ${WORK.smallMax}) walk.work += ${WORK.numbered};
    low = sums[0];
    high = ~sums[1];
    if ((sums[2] | sums[3]) !== 0) {
      walk.hang(first, ${keyLow}, 0);
      classes = (classes + sums[2]) | 0;
      order = (order + sums[3]) | 0;
    }
  } else {
    const words = walk.wordsIfUsual(value);
    if (words === undefined) return false;
    low = words.low;
    high = words.high;
  }
  blended = Math.imul(${keyLow} + low, 0x9e3779b1);
  blended ^= blended >>> 15;
  share = ((high ^ ${keyHigh}) + blended) | 0;
  share = Math.imul(share ^ (share >>> 16), 0x85ebca6b);
  share = Math.imul(share ^ (share >>> 13), 0xc2b2ae35);
  share ^= share >>> 16;
  main = (main + share) | 0;
  extra = (extra + Math.imul(share | 1, ((share << 16) | (share >>> 16)) + blended)) | 0;`;

const treeSource = (
  count: unknown,
  salt: unknown,
  values: string,
) => `return (walk, object, own, depth) => {
  if ((walk.work += ${WORK.object} + ${count}) > walk.workMax || depth > ${DEPTH_MAX}) return false;
  let main = ${salt}, extra = 0, classes = id, order = 0, value, low = 0, high = 0, blended = 0, share = 0;
  ${values}
  sums[0] = main;
  sums[1] = extra;
  sums[2] = classes;
  sums[3] = order;
  return true;
}`;

const ARRAY_SOURCE = treeSource(
  'object.length',
  "saltOf('array', object.length)",
  `for (let at = 0; at < object.length; at++) {
    value = object[at];
    ${valueSource(`Math.imul(at + 1, ${INDEX_FACTOR})`, 'at', 'own.items ??= new Site()')}
  }`,
);

function sourceOf({ fields: { keys, names, lineage }, keyWords }: Layout): string {
  const fieldSource = (_: string, at: number) => `
    value = ${at < keys.length ? `object[${JSON.stringify(keys[at])}]` : `hidden[${at - keys.length}]`};
    if (value !== undefined) { ${valueSource(keyWords[2 * at], keyWords[2 * at + 1], `sites[${at}]`)} }`;
  return treeSource(
    names.length,
    saltOf('object', 0),
    `// A hidden class says nothing of numbered keys, which would come first.
    for (const key in object) { if (key !== ${JSON.stringify(keys[0])}) return false; break; }
    ${names.length > keys.length ? 'const hidden = readPrivate(object);' : ''}
    ${names.map(fieldSource).join('')}
    ${lineage.type ? 'walk.instances.push(walk.count, 0, id);' : ''}`,
  );
}

/** Undefined for a layout that is left to the general loop. */
export function compileLayout(layout: Layout): Layout['compiled'] {
  const { sites, isListed, fields, kind } = layout;
  // A table of ids would need another function with each new entry.
  const isTable = !fields.lineage.type && !fields.names.every((name) => IDENTIFIER.test(name));
  const hasFields = isListed && !isTable && sites.length > 0 && sites.length <= WORK.smallMax;
  if (kind !== 'array' && (!hasFields || fields.getters.length > 0)) return undefined;
  const { readPrivate, type } = fields.lineage;
  const tools = { areAlike, sums, double, doubleWords, saltOf, Site };
  const bindings = { ...tools, sites, readPrivate, id: type?.id ?? 0 };
  const source = kind === 'array' ? ARRAY_SOURCE : sourceOf(layout);
  if (!factories.has(source) && factories.size < SOURCES_MAX) {
    factories.set(source, new Function(...Object.keys(bindings), source) as never);
  }
  return factories.get(source)?.(...Object.values(bindings));
}
