// Finds where each variable of a script gets its values, and what the code does with them.
import type { AnyNode, CallExpression, Identifier } from 'acorn';
import { ancestor } from 'acorn-walk';
import { calledName, isAsm, keyOf, wrapsModule } from './forms.js';
import type { Scopes, Variable } from './scopes.js';
import type { ScriptEdits } from './script-edits.js';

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
  /** Whether it is made by the very function that declares the variable. */
  isAtHome: boolean;
  /** The functions that it is in, outermost first. A call of `bind` makes one too. */
  within: AnyNode[];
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
export const isFunction = ({ type }: AnyNode) =>
  type === 'ArrowFunctionExpression' ||
  type === 'FunctionExpression' ||
  type === 'FunctionDeclaration';
export const isBinding = (node: AnyNode) =>
  node.type === 'CallExpression' &&
  node.callee.type === 'MemberExpression' &&
  calledName(node) === 'bind';
const makesFunction = (node: AnyNode) => isFunction(node) || isBinding(node);

/** The function, or the script, whose variable it is. */
export const homeOf = ({ scope }: Variable) => scope.variableScope.block as AnyNode;

const READS: Effect = { action: 'reads' };
const writes = (action: Action, isPart: boolean): Effect => ({
  action: isPart ? action : 'assigns',
});
const handsOn = (action: Action, isPart: boolean): Effect => (isPart ? READS : { action });
const parameterOf = (called: AnyNode, at: number): AnyNode | undefined =>
  Reflect.get(called, 'params')[at];
const takesApart = (pattern?: AnyNode) => /^(Object|Array)Pattern$/.test(pattern?.type ?? '');

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

export class Variables {
  readonly uses = new Map<Variable, Use[]>();
  /** The arrow functions and calls of `bind` that keep a `this`. */
  readonly keepingThis = new Set<AnyNode>();
  /** What each function returns, and what each parameter is given. */
  private readonly passed = new Map<AnyNode | Variable, AnyNode[]>();
  private readonly levels = new Map<unknown, Level>();
  /** The functions that give a game's state: those so named, beside one that plays a tick. */
  private readonly stateFunctions = new Set<unknown>();

  constructor(
    readonly scopes: Scopes,
    private readonly edits: ScriptEdits,
  ) {
    const noteUse = (id: Identifier, _: unknown, ancestors: AnyNode[]) => {
      const variable = scopes.variableOf(id);
      if (!variable) return;
      const within = ancestors.filter(makesFunction);
      if (within.some((node) => isAsm(Reflect.get(node, 'body') ?? node))) return;
      const isAtHome = (within.at(-1) ?? scopes.program) === homeOf(variable);
      for (const { action, to, isPart } of this.effectsAt(ancestors, false))
        append(this.uses, variable, { variable, within, isAtHome, action, to, isPart });
    };
    ancestor(scopes.program, {
      Identifier: noteUse,
      Pattern: (node, _, ancestors) => {
        const isDeclared = (variable?: Variable) => variable?.identifiers.includes(node as never);
        if (node.type !== 'Identifier' || isDeclared(scopes.variableOf(node))) return;
        noteUse(node, _, ancestors);
      },
      ThisExpression: (_, __, ancestors) => {
        const owner = ancestors.findLastIndex(({ type }) => /^(Function|ClassBody)/.test(type));
        for (const node of ancestors.slice(owner + 1))
          if (makesFunction(node)) this.keepingThis.add(node);
      },
      CallExpression: ({ callee, arguments: given }) => {
        const called = this.functionIn(callee);
        for (const [at, argument] of given.entries()) {
          const { to = [], isPart } = called
            ? this.flowTo(called, parameterOf(called, at), false)
            : READS;
          if (!isPart) for (const parameter of to) append(this.passed, parameter, argument);
        }
      },
      ReturnStatement: ({ argument }, _, ancestors) => {
        if (argument) append(this.passed, ancestors.findLast(isFunction) as AnyNode, argument);
      },
      Function: (node, _, ancestors) => {
        if (node.expression) append(this.passed, node as AnyNode, node.body);
        this.levels.set(node, levelAt(ancestors));
      },
      ObjectExpression: ({ properties }) => {
        const named = (names: RegExp) =>
          properties.find((field) => 'key' in field && names.test(keyOf(field.key) ?? ''));
        const state = named(/^(state|getState)$/);
        if (state && named(/^(step|tick|update|advance)$/))
          this.stateFunctions.add(this.functionIn(Reflect.get(state, 'value')));
      },
    });
  }

  levelOf(node: unknown): Level {
    return this.levels.get(node) ?? (node && node !== this.scopes.program ? 'local' : 'module');
  }

  usesOf(variable: Variable): Use[] {
    return this.uses.get(variable) ?? [];
  }

  /** Whether the function that gives the game's state makes this use itself. */
  isForState({ within }: Use): boolean {
    return this.stateFunctions.has(within.at(-1));
  }

  /** The expressions whose whole values a variable is given, or that a function returns. */
  sourcesOf(target: Variable | AnyNode): AnyNode[] {
    const written = 'references' in target ? target.references.filter((one) => !one.partial) : [];
    return [
      ...written.flatMap(({ writeExpr }) => (writeExpr as AnyNode) ?? []),
      ...(this.passed.get(target) ?? []),
    ];
  }

  /** The function that an expression is, or names. */
  functionIn(node?: AnyNode): AnyNode | undefined {
    if (!node || isFunction(node)) return node;
    // The bundler wraps a function in a call that keeps its name.
    if (node.type === 'CallExpression' && /^__name\d*$/.test(calledName(node)))
      return this.functionIn(node.arguments[0]);
    const variable = this.scopes.variableOf(node);
    if (variable?.defs[0]?.type === 'FunctionName') return variable.defs[0].node as AnyNode;
    const value = variable?.references.find(({ writeExpr }) => writeExpr)?.writeExpr as AnyNode;
    return value?.type === 'Identifier' ? undefined : this.functionIn(value);
  }

  /** Whether a callee whose code is not at hand is a library's function, or a class's static one. */
  isOfLibrary(callee: AnyNode): boolean {
    const root = rootOf(callee);
    // The bundler writes `(0, library.name)(…)`.
    if (root.type !== 'Identifier') return root.type === 'SequenceExpression';
    const variable = this.scopes.variableOf(root);
    return variable ? LIBRARY_NAME.test(root.name) : !this.isBuiltIn(root);
  }

  private isBuiltIn(callee: AnyNode): boolean {
    const root = rootOf(callee);
    return root.type === 'Identifier' && !this.scopes.variableOf(root) && root.name in globalThis;
  }

  private flowTo(owner: AnyNode, pattern: AnyNode | undefined, isPart: boolean): Effect {
    const to = this.scopes.declaredIn(owner, pattern);
    return { action: 'reads', to, isPart: isPart || takesApart(pattern) };
  }

  /** Follows the last of the ancestors through fields and look-ups, to what is done in the end. */
  private effectsAt(ancestors: AnyNode[], isPart: boolean): Effect[] {
    const [parent, node] = ancestors.slice(-2);
    const isOwner = parent.type === 'MemberExpression' && parent.object === node;
    if (isOwner || parent.type === 'ChainExpression')
      return this.effectsAt(ancestors.slice(0, -1), isPart || isOwner);
    const use = this.effectOf(parent, node, isPart);
    const picks = use.action === 'asks' && PICKS.test(calledName(parent as CallExpression));
    return picks ? [use, ...this.effectsAt(ancestors.slice(0, -1), true)] : [use];
  }

  private effectOf(parent: AnyNode, node: AnyNode, isPart: boolean): Effect {
    switch (parent.type) {
      case 'UpdateExpression':
        return writes('updates', isPart);
      case 'AssignmentExpression': {
        if (parent.right === node) return handsOn('stores', isPart);
        const isFromOld =
          parent.operator === '='
            ? this.edits.textOf(parent.right).includes(this.edits.textOf(node))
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
        const [called, at] = [
          this.functionIn(parent.callee),
          parent.arguments.indexOf(node as never),
        ];
        if (called) return this.flowTo(called, parameterOf(called, at), isPart);
        if (name === 'assign' && at === 0) return { action: 'changes' };
        if (this.isBuiltIn(parent.callee)) return READS;
        return handsOn(this.isOfLibrary(parent.callee) ? 'lends' : 'stores', isPart);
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

/** @param ancestors The last is a function. */
function levelAt(ancestors: AnyNode[]): Level {
  const outer = ancestors.slice(0, ancestors.slice(0, -1).findLastIndex(isFunction) + 1);
  const isCarried = outer.length === 0 && Reflect.get(ancestors[0], 'sourceType') === 'script';
  if (isCarried || wrapsModule(ancestors)) return 'module';
  const call = ancestors.slice(0, -1).findLast(({ type }) => type !== 'MemberExpression');
  const isWrapper = call?.type === 'CallExpression' && isFunction(rootOf(call.callee));
  return isWrapper && (outer.length === 0 || levelAt(outer) !== 'local') ? 'wrapper' : 'local';
}
