// Finds where each variable of a script gets its values, and what the code does with them.
import type { AnyNode, CallExpression } from 'acorn';
import type { Variable } from 'eslint-scope';
import { around, calledName, isFunction, keepsName, keyOf, wrapsModule } from './forms.js';
import type { Script } from './script.js';

type Action =
  | 'reads'
  | 'assigns'
  | 'calls'
  /** Writes to a field or an element. */
  | 'changes'
  /** Does so from the value that it had, as `+=` does. */
  | 'updates'
  /** Puts something into a collection. */
  | 'adds'
  /** Calls a method that changes nothing, if it is a collection's. */
  | 'asks'
  /** Calls a method, or a library's function, which may change it. */
  | 'lends'
  /** Puts it where other code finds it. */
  | 'stores'
  | 'returns';

export interface Use extends Effect {
  variable: Variable;
  id: AnyNode;
  /** Whether it is made by the very function that declares the variable. */
  isAtHome: boolean;
  /** The innermost function that it is in. A call of `bind` makes one too. */
  user: AnyNode | undefined;
}

interface Effect {
  action: Action;
  /** The variables that get the value, or with `isPart` something in it. */
  to?: Variable[];
  isPart?: boolean;
}

/** A `module` runs once, on import. So does the wrapper that many libraries put around theirs. */
type Level = 'module' | 'wrapper' | 'local';

const ADDS = /^(push|unshift|add|set)$/;
const CHANGES = /^(pop|shift|splice|sort|reverse|fill|copyWithin|delete|clear)$/;
const ASKS = /^(has|get|at|includes|indexOf|join|find\w*|some|every|filter|map|reduce|slice)$/;
/** These give something that the collection holds. */
const PICKS = /^(get|at|find(Last)?)$/;
/** A class's name, or what the bundler calls a module. */
const LIBRARY_NAME = /^([A-Z]\w*[a-z]|import_|\w+_(exports|default))/;

export const rootOf = (node: AnyNode): AnyNode =>
  node.type === 'MemberExpression' ? rootOf(node.object) : node;
export const isBinding = (node: AnyNode) =>
  node.type === 'CallExpression' &&
  node.callee.type === 'MemberExpression' &&
  calledName(node) === 'bind';
const makesFunction = (node: AnyNode) => isFunction(node) || isBinding(node);

/** The functions that a node is in, innermost first, as far as they pass the test. */
export function usersOf(node: AnyNode, test: (user: AnyNode) => boolean): AnyNode[] {
  const user = around(node, makesFunction);
  return user && test(user) ? [user, ...usersOf(user, test)] : [];
}

/** The function, or the script, whose variable it is. */
export const homeOf = ({ scope }: Variable) => scope.variableScope.block as AnyNode;

const READS: Effect = { action: 'reads' };
const writes = (action: Action, isPart: boolean): Effect => ({
  action: isPart ? action : 'assigns',
});
const handsOn = (action: Action, isPart: boolean): Effect => (isPart ? READS : { action });
const takesApart = (pattern?: AnyNode) => /^(Object|Array)Pattern$/.test(pattern?.type ?? '');

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** The function that an expression is, or names. */
export function functionIn(node?: AnyNode): AnyNode | undefined {
  if (!node || isFunction(node)) return node;
  if (keepsName(node)) return functionIn((node as CallExpression).arguments[0]);
  const { defs = [], references = [] } = node.variable ?? {};
  if (defs[0]?.type === 'FunctionName') return defs[0].node as AnyNode;
  const value = references.find(({ writeExpr }) => writeExpr)?.writeExpr as AnyNode;
  return value?.type === 'Identifier' ? undefined : functionIn(value);
}

/** Whether a callee whose code is not at hand is a library's function, or a class's static one. */
export function isOfLibrary(callee: AnyNode): boolean {
  const root = rootOf(callee);
  // The bundler writes `(0, library.name)(…)`.
  if (root.type !== 'Identifier') return root.type === 'SequenceExpression';
  return root.variable ? LIBRARY_NAME.test(root.name) : !isBuiltIn(root);
}

const isBuiltIn = (root: AnyNode) =>
  root.type === 'Identifier' && !root.variable && root.name in globalThis;

export function levelOf(node?: AnyNode): Level {
  if (!node?.parent) return 'module';
  if (!isFunction(node)) return 'local';
  const isCarried = Reflect.get(node.parent.parent ?? {}, 'sourceType') === 'script';
  if (isCarried || wrapsModule(node)) return 'module';
  const call = around(node, ({ type }) => type !== 'MemberExpression');
  const isWrapper = call?.type === 'CallExpression' && isFunction(rootOf(call.callee));
  return isWrapper && levelOf(around(node, isFunction)) !== 'local' ? 'wrapper' : 'local';
}

export class Variables {
  private readonly uses = new Map<Variable, Use[]>();
  private readonly calls = new Map<unknown, CallExpression[]>();
  private readonly results = new Map<unknown, AnyNode[]>();
  /** The functions that give a game's state: those so named, beside one that plays a tick. */
  private readonly stateFunctions = new Set<unknown>();

  constructor(private readonly script: Script) {
    for (const call of script.all('CallExpression'))
      append(this.calls, functionIn(call.callee), call);
    for (const { argument } of script.all('ReturnStatement'))
      if (argument) append(this.results, around(argument, isFunction), argument);
    for (const { properties } of script.all('ObjectExpression')) {
      const named = (names: RegExp) =>
        properties.find((field) => 'key' in field && names.test(keyOf(field.key) ?? ''));
      const state = named(/^(state|getState)$/);
      if (state && named(/^(step|tick|update|advance)$/))
        this.stateFunctions.add(functionIn(Reflect.get(state, 'value')));
    }
  }

  /** In the order of the text. */
  usesOf(variable: Variable): Use[] {
    const known = this.uses.get(variable);
    if (known) return known;
    const uses: Use[] = [];
    const ids = new Set(variable.references.map(({ identifier }) => identifier as AnyNode));
    for (const id of [...ids].sort((a, b) => a.start - b.start)) {
      if (!id.parent || variable.identifiers.includes(id as never)) continue;
      const user = around(id, makesFunction);
      const isAtHome = user ? user === homeOf(variable) : homeOf(variable).type === 'Program';
      for (const { action, to, isPart } of this.effectsAt(id, false))
        uses.push({ variable, id, user, isAtHome, action, to, isPart });
    }
    this.uses.set(variable, uses);
    return uses;
  }

  /** Whether the function that gives the game's state makes this use itself. */
  isForState({ user }: Use): boolean {
    return this.stateFunctions.has(user);
  }

  /** The expressions whose whole values a variable is given. */
  sourcesOf({ references, defs: [first] }: Variable): AnyNode[] {
    const written = references.flatMap(({ partial, writeExpr }) => (!partial && writeExpr) || []);
    if (first?.type !== 'Parameter') return written as AnyNode[];
    const at = Number(first.index);
    const calls = takesApart(first.node.params[at] as AnyNode) ? [] : this.calls.get(first.node);
    return [
      ...(written as AnyNode[]),
      ...(calls ?? []).flatMap((call) => call.arguments[at] ?? []),
    ];
  }

  resultsOf(called: AnyNode): AnyNode[] {
    return isFunction(called) && called.expression
      ? [called.body]
      : (this.results.get(called) ?? []);
  }

  /** The variables in one pattern of a declaration, or in one parameter of a function, get a value. */
  private flowTo(owner: AnyNode, pattern: AnyNode | undefined, isPart: boolean): Effect {
    const isInPattern = ({ start }: AnyNode) =>
      pattern && pattern.start <= start && start < pattern.end;
    const to = this.script.scopes
      .getDeclaredVariables(owner as never)
      .filter(({ identifiers }) => (identifiers as AnyNode[]).some(isInPattern));
    return { action: 'reads', to, isPart: isPart || takesApart(pattern) };
  }

  /** Follows a value through fields and look-ups, to what is done in the end. */
  private effectsAt(node: AnyNode, isPart: boolean): Effect[] {
    const { parent } = node;
    const isOwner = parent.type === 'MemberExpression' && parent.object === node;
    if (isOwner || parent.type === 'ChainExpression')
      return this.effectsAt(parent, isPart || isOwner);
    const use = this.effectOf(parent, node, isPart);
    const picks = use.action === 'asks' && PICKS.test(calledName(parent as CallExpression));
    return picks ? [use, ...this.effectsAt(parent, true)] : [use];
  }

  private effectOf(parent: AnyNode, node: AnyNode, isPart: boolean): Effect {
    switch (parent.type) {
      case 'UpdateExpression':
        return writes('updates', isPart);
      case 'AssignmentExpression': {
        if (parent.right === node) return handsOn('stores', isPart);
        const isFromOld =
          parent.operator === '='
            ? this.script.textOf(parent.right).includes(this.script.textOf(node))
            : !/^(\?\?|\|\|)=$/.test(parent.operator);
        return writes(isFromOld ? 'updates' : 'changes', isPart);
      }
      case 'ArrayPattern':
      case 'ObjectPattern':
      case 'RestElement':
        return writes('changes', isPart);
      case 'AssignmentPattern':
        return parent.left === node ? writes('changes', isPart) : READS;
      case 'UnaryExpression':
        return { action: parent.operator === 'delete' ? 'changes' : 'reads' };
      case 'VariableDeclarator':
        return this.flowTo(parent, parent.id, isPart);
      case 'ForInStatement':
      case 'ForOfStatement':
        return parent.left === node
          ? writes('changes', isPart)
          : this.flowTo(parent.left, parent.left, true);
      case 'CallExpression': {
        const name = calledName(parent);
        if (isBinding(parent)) return { action: 'lends' };
        if (parent.callee === node)
          return { action: node.type === 'Identifier' ? 'calls' : actionOfMethod(name) };
        const [called, at] = [functionIn(parent.callee), parent.arguments.indexOf(node as never)];
        if (called) return this.flowTo(called, Reflect.get(called, 'params')[at], isPart);
        if (name === 'assign' && at === 0) return { action: 'changes' };
        if (isBuiltIn(rootOf(parent.callee))) return READS;
        return handsOn(isOfLibrary(parent.callee) ? 'lends' : 'stores', isPart);
      }
      case 'ReturnStatement':
        return handsOn('returns', isPart);
      case 'Property':
      case 'ArrayExpression':
      case 'NewExpression':
        return handsOn('stores', isPart);
      default:
        return READS;
    }
  }
}

function actionOfMethod(name: string): Action {
  if (ADDS.test(name)) return 'adds';
  if (CHANGES.test(name)) return 'changes';
  return ASKS.test(name) ? 'asks' : 'lends';
}
