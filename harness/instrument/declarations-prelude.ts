// The code that runs before a bundle's own, and keeps what the reader of state is told.
import type { AnyNode, Program } from 'acorn';
import { simple } from 'acorn-walk';
import { DECLARATIONS } from '../state/declarations.js';
import type { ClassTable } from './class-ids.js';
import { DECLARE, quote } from './declare-classes.js';
import { CAPTURE } from './declare-closures.js';
import { calledName, keyOf } from './forms.js';

/** The names under which the code may put a field on an object that exists already. */
export function fieldNamesIn(program: Program): string[] {
  const keys: (AnyNode | undefined)[] = [];
  const add = (key?: AnyNode) => keys.push(key);
  simple(program, {
    AssignmentExpression: ({ left }) => left.type === 'MemberExpression' && add(left.property),
    PropertyDefinition: ({ key }) => add(key),
    CallExpression(call) {
      if (!/^(assign|definePropert|__publicField)/.test(calledName(call))) return;
      for (const argument of call.arguments.slice(1)) {
        if (argument.type !== 'ObjectExpression') add(argument);
        else for (const field of argument.properties) add(Reflect.get(field, 'key'));
      }
    },
  });
  return keys.flatMap((key) => keyOf(key) ?? []);
}

/**
 * The subject may have a `Symbol` or a `Map` of its own, so those come from the global object. A
 * function is marked with a private field, which is several times as quick as a WeakMap.
 */
export function declarationsPrelude(classes: ClassTable, fieldNames: string[]): string {
  return `const [${DECLARE}, ${CAPTURE}] = (({ Object, Proxy, Reflect, Symbol, WeakMap }) => {
    const key = Symbol.for('${DECLARATIONS}');
    if (!globalThis[key]) {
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
    const declarations = globalThis[key], table = ${quote(classes)};
    declarations.fieldNames = ${quote([...new Set(fieldNames)])};
    declarations.declare = (made, isClass, origin, privateNames = [], readPrivate, weakNames = [], weakMaps) => {
      if (typeof made !== 'function') return;
      declarations.classes.set(isClass ? made.prototype : made, { ...table[origin], privateNames, readPrivate, weakNames, weakMaps });
    };
    return [declarations.declare, declarations.capture];
  })(globalThis);`.replace(/\n\s*/g, ' ');
}
