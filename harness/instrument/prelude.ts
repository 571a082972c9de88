// The code that runs before a bundle's own, and gives the inserted code the names that it uses.
import { BUNDLE_HOOKS, type BundleHooks } from '../differences/shim.js';
import { BRANCHES } from '../runtime/branches.js';
import { DECLARATIONS } from '../state/declarations.js';
import type { ClassTable } from './class-ids.js';
import type { BranchTable } from './notes.js';
import { quote } from './script-edits.js';

/** The array of counters. The bundle exports it too. */
export const COUNTS = '__lockcheckCounts';
/** The function that is told of a class. */
export const DECLARE = '__lockcheckDeclare';
/** The function that is told of a closure. It returns its last argument. */
export const CAPTURE = '__lockcheckCapture';
/** What the name of each hook starts with. */
export const HOOK = '__lockcheckHook_';
const HOOKS: (keyof BundleHooks)[] = ['computed', 'named', 'caught', 'lineEnd'];

/**
 * A function's text is given with stand-ins for these names and the bundler's helpers, so that it
 * can be rebuilt where they do not exist, as in a worker.
 */
const STAND_INS = [
  [`${COUNTS}\\[\\w+\\]\\+\\+`, '0'],
  [`${COUNTS}\\[\\w+\\] \\+= `, ''],
  [DECLARE, '(() => {})'],
  [CAPTURE, '((...all) => all.pop())'],
  [`${HOOK}\\w+`, '((value) => value)'],
  ['\\b__name\\d*(?=\\()', "((made, value) => Object.defineProperty(made, 'name', { value }))"],
  ['\\b__pow\\d*(?=\\()', '(globalThis.$& ?? Math.pow)'],
].map(([pattern, text]) => `.replace(/${pattern}/g, ${quote(text)})`);

/** A carried script cannot see the bundle's names. The block that this opens must be closed. */
export const CARRIED_PRELUDE = `{ const ${COUNTS} = globalThis[Symbol.for('${BRANCHES}')], { declare: ${DECLARE}, capture: ${CAPTURE} } = globalThis[Symbol.for('${DECLARATIONS}')]; `;

/**
 * The subject may have a `Symbol` or a `Map` of its own, so those come from the global object. A
 * function is marked with a private field, which is several times as quick as a WeakMap.
 */
export function preludeFor(table: BranchTable, classes: ClassTable, fieldNames: string[]): string {
  const hooks = HOOKS.map((name) => `${name}: ${HOOK}${name} = (value) => value`);
  return `const [${COUNTS}, ${DECLARE}, ${CAPTURE}] = (({ Function, Int32Array, Object, Proxy, Reflect, Symbol, WeakMap }) => {
    const key = Symbol.for('${DECLARATIONS}');
    if (!globalThis[key]) {
      Function.prototype.toString = new Proxy(Function.prototype.toString, {
        apply: (real, self) => Reflect.apply(real, self, [])${STAND_INS.join('')},
      });
      class Marked extends (function (made) { return made; }) {
        #closure;
        constructor(made, closure) { super(made); this.#closure = closure; }
        static of = (made) => typeof made === 'function' && #closure in made ? made.#closure : undefined;
      }
      const capture = (names, read, key, holder) => {
        const made = typeof holder === 'function' ? holder : Object.getOwnPropertyDescriptor(holder ?? {}, key)?.value;
        if (typeof made !== 'function' || Marked.of(made)) return holder;
        if (key && !made.name) Object.defineProperty(made, 'name', { value: key });
        new Marked(made, { names, read });
        return holder;
      };
      const proxies = new WeakMap();
      globalThis.Proxy = new Proxy(Proxy, {
        construct(_, made) { const proxy = new Proxy(...made); proxies.set(proxy, made); return proxy; },
      });
      const value = { classes: new WeakMap(), closureOf: Marked.of, capture, proxies };
      Reflect.defineProperty(globalThis, key, { value, configurable: true });
    }
    const counts = new Int32Array(${table.counters});
    counts.sites = [${table.sites.map(({ counter }) => counter)}];
    Reflect.defineProperty(globalThis, Symbol.for('${BRANCHES}'), { value: counts, configurable: true, writable: true });
    const declarations = globalThis[key], table = ${quote(classes)};
    declarations.fieldNames = ${quote([...new Set(fieldNames)])};
    declarations.declare = (made, isClass, origin, privateNames = [], readPrivate, weakNames = [], weakMaps) => {
      if (typeof made !== 'function') return;
      declarations.classes.set(isClass ? made.prototype : made, { ...table[origin], privateNames, readPrivate, weakNames, weakMaps });
    };
    return [counts, declarations.declare, declarations.capture];
  })(globalThis);
  const { ${hooks} } = globalThis[globalThis.Symbol.for('${BUNDLE_HOOKS}')] ?? {};
  export { ${COUNTS} };`.replace(/\n\s*/g, ' ');
}
