// Finds where the game's own code calls a built-in that differs between machines.
import type { AnyNode, CallExpression, NewExpression, Pattern, Program } from 'acorn';
import { ancestor } from 'acorn-walk';
import type { Difference } from '../contract/differences.js';
import { wrapsModule } from './forms.js';
import type { Scopes, Variable } from './scopes.js';

/** A use of a built-in, and how to make an expression run exactly when the use does. */
export interface Use {
  offset: number;
  builtIn: string;
  difference: Difference;
  /** Texts to insert, for that expression's code. */
  watch(code: string): [offset: number, text: string][];
}

type Call = CallExpression | NewExpression;

const BUILT_INS: [Difference, RegExp][] = [
  ['random', /^(Math\.random|crypto\.(getRandomValues|(pseudoR|r)andom\w+))$/],
  ['clock', /^(new Date|Date(\.now)?|performance\.now|Temporal\.Now\.\w+)$/],
  ['clock', /^(process\.(hrtime(\.bigint)?|uptime)|os\.uptime)$/],
  ['libm', /^(\*\*|Math\.(a?(sin|cos|tan)h?|atan2|cbrt|exp|expm1|hypot|log(2|10|1p)?|pow))$/],
  ['locale', /^(localeCompare|toLocale\w+|Intl\.(Collator|Segmenter|\w+(Format|Rules|Names)))$/],
];
const LOCALE_METHOD = /^(localeCompare|toLocale(LowerCase|UpperCase|(Date|Time)?String))$/;
/** Other ways to the same objects. */
const DETOUR = /^(globalThis|window|self|global|perf_hooks)\.|\.(default|webcrypto)\b/g;
const NO_LOCALE = /^(void 0|undefined|\[\]|["']default["'])$/;
/** Where a built-in is handed on, to be called under another name. */
const HANDS_ON =
  /^((Call|New|Logical|Conditional|Assignment)Expression|AssignmentPattern|Property(Definition)?)$/;

const numberIn = (node?: AnyNode) => (node?.type === 'Literal' ? Number(node.value) : Number.NaN);

/** Every engine agrees on a square and a square root, and on a whole power that is written out. */
function isExactPower([base, exponent]: AnyNode[]): boolean {
  if ([base, exponent].some((node) => node && 'bigint' in node)) return true;
  const [x, y] = [numberIn(base), numberIn(exponent)];
  return (
    [0.5, 1, 2].includes(y) || (Number.isInteger(y) && (x === 2 || Number.isSafeInteger(x ** y)))
  );
}

/** The counter goes among the arguments, where it changes neither `this` nor an error's message. */
function watchCall({ callee, arguments: [first], end }: Call): Use['watch'] {
  if (first && first.type !== 'SpreadElement') return watchValue(first);
  if (first) return (code) => [[first.start, `...(${code}, []), `]];
  return (code) => [
    callee.end === end ? [end, `(...(${code}, []))`] : [end - 1, `...(${code}, [])`],
  ];
}

function watchValue({ start, end }: AnyNode): Use['watch'] {
  return (code) => [
    [start, `(${code}, `],
    [end, ')'],
  ];
}

/** @param text The code that was parsed. */
export function findUses(program: Program, scopes: Scopes, text: string): Use[] {
  /** Other names for built-ins. */
  const aliases = new Map<Variable | undefined, string>();

  /** Such as `Math.sin`, however the code spells it. */
  function pathOf(node?: AnyNode | null): string {
    if (node?.type === 'Identifier') {
      if (/^__pow\d*$/.test(node.name)) return '**';
      return aliases.get(scopes.variableOf(node)) ?? node.name;
    }
    if (node?.type === 'MemberExpression') {
      const key = Reflect.get(node.property, node.computed ? 'value' : 'name');
      return LOCALE_METHOD.test(key) ? key : `${pathOf(node.object)}.${key}`.replace(DETOUR, '');
    }
    if (node?.type === 'SequenceExpression') return pathOf(node.expressions.at(-1));
    if (node?.type === 'ChainExpression') return pathOf(node.expression);
    if (node?.type !== 'CallExpression' || node.callee.type !== 'Identifier') return '?';
    const [first] = node.arguments;
    if (node.callee.name === '__toESM') return pathOf(first);
    const isRequire = /^_*require\d*$/.test(node.callee.name) && first?.type === 'Literal';
    return isRequire ? String(first.value).replace('node:', '') : '?';
  }

  function alias(target: Pattern, path: string): void {
    const variable = scopes.variableOf(target);
    if (variable) aliases.set(variable, path.replace(DETOUR, ''));
    for (const part of target.type === 'ObjectPattern' ? target.properties : []) {
      if (part.type === 'Property') alias(part.value, `${path}.${Reflect.get(part.key, 'name')}`);
    }
  }

  ancestor(program, {
    ImportDeclaration({ source, specifiers }) {
      for (const specifier of specifiers) {
        const name = 'imported' in specifier ? `.${Reflect.get(specifier.imported, 'name')}` : '';
        alias(specifier.local, String(source.value).replace('node:', '') + name);
      }
    },
    VariableDeclarator({ id, init }) {
      if (init) alias(id, pathOf(init));
    },
    // So the bundler declares the variables of a module that is imported late.
    AssignmentExpression({ left, right }, _, ancestors) {
      if (wrapsModule(ancestors.slice(0, -3))) alias(left, pathOf(right));
    },
  });

  const uses: Use[] = [];
  function add(node: AnyNode, builtIn: string, watch: Use['watch'], args?: AnyNode[]): void {
    const difference = BUILT_INS.find(([, names]) => names.test(builtIn))?.[0];
    if (!difference || (!args && /Date$|^Intl/.test(builtIn))) return;
    if (builtIn === 'new Date' && args?.length) return;
    if (/^(\*\*|Math\.pow)$/.test(builtIn) && args && isExactPower(args)) return;
    const locale = difference === 'locale' && args?.[builtIn === 'localeCompare' ? 1 : 0];
    if (locale && !NO_LOCALE.test(text.slice(locale.start, locale.end))) return;
    const { start } = node.type === 'MemberExpression' ? node.property : node;
    uses.push({ offset: start, builtIn, difference, watch });
  }
  function addCall(node: Call): void {
    const path = pathOf(node.callee);
    const builtIn = path === 'Date' && node.type === 'NewExpression' ? 'new Date' : path;
    add(node.callee, builtIn, watchCall(node), node.arguments);
  }
  function addValue(node: AnyNode, _: unknown, ancestors: { type: string }[]): void {
    const parent = ancestors.at(-2) as AnyNode &
      Partial<Record<'callee' | 'left' | 'test', AnyNode>>;
    const isOnlyRead = [parent.callee, parent.left, parent.test].includes(node);
    const isAlias = parent.type === 'AssignmentExpression' && pathOf(parent.left) === pathOf(node);
    if (HANDS_ON.test(parent.type) && !isOnlyRead && !isAlias)
      add(node, pathOf(node), watchValue(node));
  }
  ancestor(program, {
    CallExpression: addCall,
    NewExpression: addCall,
    MemberExpression: addValue,
  });
  return uses;
}
