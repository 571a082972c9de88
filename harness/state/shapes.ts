// One loop for all objects looks up every field by name. So each layout that keeps coming back gets
// a function of its own, which the engine compiles to plain loads.
import { compileFit } from './ask-object.js';
import { isAbsent } from './contents.js';
import {
  addLeaf,
  addPrimitive,
  addStaged,
  SALT,
  STAGED_MAX,
  STRING,
  stagedLanes,
  stagedNumbers,
  stagedPaths,
  sums,
} from './digest-sums.js';
import { areAlike, hasHiddenClasses } from './hidden-class.js';
import { type Layout, type Site, siteNamed } from './layouts.js';
import { textDigest } from './text-digest.js';

/** What the digest does with a field that holds no plain value. */
export interface FieldAdders {
  addObject(path: number, lane: number, object: object, site: Site, depth: number): void;
  addClass(path: number, lane: number, type: Layout['type']): void;
  addField(path: number, lane: number, name: string, value: unknown): void;
  /** Whether a child of an object at this depth may go straight to its own layout's function. */
  needsNoChecks(depth: number): boolean;
}

const SHAPES_MAX = 500;
const factories = new Map<string, (...bindings: unknown[]) => Layout['add']>();

/** Only numbers and checked names get into the source, never a subject's text. */
function sourceOf({ keys, names, readPrivate, type }: Layout): string {
  const each = (line: (value: string, at: number) => string, glue = '\n') =>
    names.map((_, at) => line(`value${at}`, at)).join(glue);
  const load = (at: number) => {
    if (at >= keys.length) return `hidden[${at - keys.length}]`;
    const key = keys[at];
    return typeof key === 'string' && /^[A-Za-z_$][\w$]*$/.test(key)
      ? `object.${key}`
      : `object[keys[${at}]]`;
  };
  const place = (at: number) => {
    const { low, high } = textDigest(names[at]);
    return `child = Math.imul(path + ${low}, 0x9e3779b1); child ^= child >>> 15; childLane = (below + ${high}) | 0;`;
  };
  const isUsual = (value: string) =>
    hasHiddenClasses
      ? `areAlike(${value}, usual.object)`
      : `(usual.fits ?? compileFit(usual))(${value})`;
  return `const [${each((_, at) => `site${at}`, ',')}] = sites;
  ${each((_, at) => `let text${at}, digest${at};`)}
  return function shape(path, lane, object, depth) {
    ${hasHiddenClasses ? 'for (const key in object) { if (key !== firstKey) return false; break; }' : ''}
    ${type ? 'addClass(path, lane, type);' : ''}
    ${readPrivate ? 'const hidden = readPrivate(object);' : ''}
    ${each((value, at) => `const ${value} = ${load(at)};`)}
    sums.values += ${names.length};
    if (sums.staged > ${STAGED_MAX - names.length}) addStaged();
    const below = Math.imul(lane ^ (lane >>> 14), 0x2c1b3c6d);
    const before = sums.staged;
    let staged = before, child = 0, childLane = 0;
    ${each(
      (value, at) => `if (typeof ${value} === 'number') {
        ${place(at)}
        stagedNumbers[staged] = ${value}; stagedLanes[staged] = childLane; stagedPaths[staged++] = child;
      }`,
    )}
    sums.staged = staged;
    if (staged === before && ${each((value) => `isAbsent(${value})`, '&&')}) addLeaf(path ^ ${SALT.object}, lane, 0, 0);
    ${each(
      (value, at) => `if (typeof ${value} !== 'number' && ${value} !== undefined) {
        ${place(at)}
        if (typeof ${value} === 'object' && ${value} !== null) {
          const { examples } = site${at}, usual = examples.length > 0 && needsNoChecks(depth) ? examples[0] : undefined;
          const fits = usual !== undefined && usual.layout.add !== undefined && ${isUsual(value)};
          if (!(fits && usual.layout.add(child, childLane, ${value}, depth + 1))) addObject(child, childLane, ${value}, site${at}, depth + 1);
        } else if (typeof ${value} === 'string') {
          if (${value} !== text${at}) digest${at} = textDigest(text${at} = ${value});
          addLeaf(child ^ ${STRING}, childLane, digest${at}.low, digest${at}.high);
        } else if (typeof ${value} === 'function' || typeof ${value} === 'symbol') addField(child, childLane, names[${at}], ${value});
        else addPrimitive(child, childLane, ${value});
      }`,
    )}
    return true;
  }`;
}

/** Gives the same sums as the digest's own loop over fields. */
export function compileShape(layout: Layout, adders: FieldAdders): Layout['add'] {
  const { keys, names, readPrivate, type, firstKey } = layout;
  const bindings = {
    ...{
      keys,
      names,
      readPrivate,
      type,
      firstKey,
      sites: names.map(siteNamed),
      ...adders,
      isAbsent,
      areAlike,
      compileFit,
    },
    textDigest,
    ...{ addLeaf, addPrimitive, addStaged, stagedLanes, stagedNumbers, stagedPaths, sums },
  };
  // Each module instance has its own classes, but they can share the code.
  const source = sourceOf(layout);
  if (!factories.has(source) && factories.size < SHAPES_MAX) {
    factories.set(source, new Function(...Object.keys(bindings), source) as never);
  }
  return factories.get(source)?.(...Object.values(bindings));
}
