// Finds where the game's own code calls a built-in that differs between machines.
import type { AnyNode, CallExpression, NewExpression, Pattern } from 'acorn';
import type { Variable } from 'eslint-scope';
import type { Difference } from '../contract/differences.js';
import { isGame } from './authors.js';
import { keyOf, wrapsModule } from './forms.js';
import { type BranchTable, newCounter } from './notes.js';
import { COUNTS } from './prelude.js';
import type { Script } from './script.js';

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

const isHandedOn = (node: AnyNode) =>
  HANDS_ON.test(node.parent.type) &&
  ['callee', 'left', 'test'].every((key) => Reflect.get(node.parent, key) !== node);

const numberIn = (node?: AnyNode) => (node?.type === 'Literal' ? Number(node.value) : Number.NaN);

/** Every engine agrees on a square and a square root, and on a whole power that is written out. */
function isExactPower([base, exponent]: AnyNode[]): boolean {
  if ([base, exponent].some((node) => node && 'bigint' in node)) return true;
  const [x, y] = [numberIn(base), numberIn(exponent)];
  return (
    [0.5, 1, 2].includes(y) || (Number.isInteger(y) && (x === 2 || Number.isSafeInteger(x ** y)))
  );
}

/** Inserts a counter that rises exactly when such a call is made. */
export function countSites(script: Script, table: BranchTable): void {
  /** Other names for built-ins. */
  const aliases = new Map<Variable | undefined, string>();

  /** Such as `Math.sin`, however the code spells it. */
  function pathOf(node?: AnyNode | null): string {
    if (node?.type === 'Identifier') {
      if (/^__pow\d*$/.test(node.name)) return '**';
      return aliases.get(node.variable) ?? node.name;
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
    if (target.variable) aliases.set(target.variable, path.replace(DETOUR, ''));
    for (const part of target.type === 'ObjectPattern' ? target.properties : []) {
      if (part.type === 'Property') alias(part.value, `${path}.${keyOf(part.key)}`);
    }
  }

  /** The code that counts this use, if it is a site. */
  function counterFor(node: AnyNode, builtIn: string, args?: AnyNode[]): string | undefined {
    const difference = BUILT_INS.find(([, names]) => names.test(builtIn))?.[0];
    if (!difference || (!args && /Date$|^Intl/.test(builtIn))) return;
    if (builtIn === 'new Date' && args?.length) return;
    if (/^(\*\*|Math\.pow)$/.test(builtIn) && args && isExactPower(args)) return;
    const locale = difference === 'locale' && args?.[builtIn === 'localeCompare' ? 1 : 0];
    if (locale && !NO_LOCALE.test(script.textOf(locale))) return;
    const origin = script.originAt((node.type === 'MemberExpression' ? node.property : node).start);
    if (!origin) return;
    const counter = newCounter(table, true);
    table.sites.push({ file: origin.file, line: origin.line, builtIn, difference, counter });
    return `${COUNTS}[${counter}]++`;
  }

  /** The counter goes among the arguments, where it changes neither `this` nor an error's message. */
  function countCall({ type, callee, arguments: args, end }: CallExpression | NewExpression): void {
    const path = pathOf(callee);
    const isNewDate = path === 'Date' && type === 'NewExpression';
    const code = counterFor(callee, isNewDate ? 'new Date' : path, args);
    if (!code) return;
    const [first] = args;
    if (first?.type === 'SpreadElement') script.wrap(first, `...(${code}, []), `);
    else if (first) script.wrap(first, `(${code}, `, ')');
    else if (callee.end === end) script.wrap(callee, '', `(...(${code}, []))`);
    else script.insert(end - 1, `...(${code}, [])`);
  }

  function countValue(node: AnyNode): void {
    const { parent } = node;
    const isAlias = parent.type === 'AssignmentExpression' && pathOf(parent.left) === pathOf(node);
    const code = !isAlias && counterFor(node, pathOf(node));
    if (code) script.wrap(node, `(${code}, `, ')');
  }

  /** Most of a bundle may be libraries. */
  const inGame = <Node extends AnyNode>(nodes: Node[]) =>
    nodes
      .filter(({ start }) => isGame(script.originAt(start)?.author))
      .sort((a, b) => a.start - b.start);

  const imports = script.program.body.filter((node) => node.type === 'ImportDeclaration');
  for (const { source, specifiers } of imports) {
    for (const specifier of specifiers) {
      const name = 'imported' in specifier ? `.${keyOf(specifier.imported)}` : '';
      alias(specifier.local, String(source.value).replace('node:', '') + name);
    }
  }
  // With an assignment, the bundler declares the variables of a module that is imported late.
  const late = script
    .all('AssignmentExpression')
    .filter(({ parent }) => wrapsModule(parent.parent.parent));
  for (const node of inGame([...script.all('VariableDeclarator'), ...late])) {
    if (node.type === 'AssignmentExpression') alias(node.left, pathOf(node.right));
    else if (node.init) alias(node.id, pathOf(node.init));
  }
  const values = script.all('MemberExpression').filter(isHandedOn);
  for (const node of inGame([...script.all('CallExpression', 'NewExpression'), ...values])) {
    if (node.type === 'MemberExpression') countValue(node);
    else countCall(node);
  }
}
