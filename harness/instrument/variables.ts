// Finds each variable of a script, with where it is declared and how it is used.
import type { AnyNode, Function as FunctionNode, Identifier, Program } from 'acorn';
import { base, type RecursiveVisitors, recursive } from 'acorn-walk';

/** A function, or the script itself. */
export interface Frame {
  node: FunctionNode | Program;
  outer: Frame | undefined;
  /** A `module` runs once, on import. So does the wrapper that many libraries put around theirs. */
  level: 'module' | 'wrapper' | 'local';
}

/** `changes` is a write to a field or an element, and `adds` a call that puts something into it. */
type Use = 'reads' | 'assigns' | 'calls' | 'changes' | 'adds';

export interface Variable {
  id: Identifier;
  frame: Frame;
  /** What its declaration gives it. */
  init: AnyNode | null | undefined;
  uses: { frame: Frame; use: Use }[];
}

interface Scope {
  frame: Frame;
  outer: Scope | undefined;
  variables: Map<string, Variable>;
  /** Where a name in a pattern is declared. Undefined in the target of an assignment. */
  declaresIn?: Scope;
}

type Walk = (node: AnyNode, scope: Scope, as?: string) => void;

const ADDS = /^(push|unshift|add|set)$/;
const CHANGES = /^(pop|shift|splice|sort|reverse|fill|copyWithin|delete|clear)$/;
const LOADS_MODULE = /^__(commonJS|esm)\d*$/;

const inner = (outer: Scope, frame = outer.frame): Scope => ({
  frame,
  outer,
  variables: new Map(),
});
const rootOf = (node: AnyNode): AnyNode =>
  node.type === 'MemberExpression' ? rootOf(node.object) : node;

/** An engine compiles asm.js only in its exact form. */
const isAsm = ({ body }: FunctionNode) =>
  body.type === 'BlockStatement' && Reflect.get(body.body[0] ?? {}, 'directive') === 'use asm';

export function variablesOf(program: Program): Variable[] {
  const variables: Variable[] = [];
  const mentions: [Identifier, Scope][] = [];
  /** What a parent knows of a node that has not been walked yet. */
  const uses = new Map<AnyNode, Use>();
  const inits = new Map<AnyNode, AnyNode | null | undefined>();
  const levels = new Map<AnyNode, Frame['level']>();

  function declare(id: Identifier, scope: Scope): void {
    if (scope.variables.has(id.name)) return;
    const variable = { id, frame: scope.frame, init: inits.get(id), uses: [] };
    scope.variables.set(id.name, variable);
    variables.push(variable);
  }

  const noteTarget = (target: AnyNode) =>
    uses.set(rootOf(target), target.type === 'MemberExpression' ? 'changes' : 'assigns');

  function noteWrappers(callee: AnyNode, args: AnyNode[]): void {
    if (callee.type === 'Identifier' && LOADS_MODULE.test(callee.name)) {
      const [first] = args;
      const method =
        first?.type === 'ObjectExpression' && Reflect.get(first.properties[0], 'value');
      levels.set(method || first, 'module');
    } else if (rootOf(callee).type.endsWith('FunctionExpression')) {
      for (const node of [rootOf(callee), ...args]) levels.set(node, 'wrapper');
    }
  }

  const block = (node: AnyNode, scope: Scope, walk: Walk) => {
    const own = inner(scope);
    if (node.type === 'CatchClause') own.declaresIn = own;
    base[node.type]?.(node as never, own, walk);
  };

  const visitors: RecursiveVisitors<Scope> & { VariablePattern: unknown } = {
    Function(node, scope, walk: Walk) {
      const level =
        scope.frame.level === 'local' ? 'local' : (levels.get(node as AnyNode) ?? 'local');
      const own = inner(scope, { node, outer: scope.frame, level });
      if (node.id) declare(node.id, node.type === 'FunctionDeclaration' ? scope : own);
      if (isAsm(node)) return;
      for (const parameter of node.params) walk(parameter, { ...own, declaresIn: own }, 'Pattern');
      walk(node.body, own, node.expression ? 'Expression' : 'Statement');
    },
    Class(node, scope, walk: Walk) {
      const own = node.type === 'ClassDeclaration' ? scope : inner(scope);
      if (node.id) declare(node.id, own);
      if (node.superClass) walk(node.superClass, own, 'Expression');
      walk(node.body, own);
    },
    VariableDeclaration({ kind, declarations }, scope, walk: Walk) {
      let declaresIn = scope;
      while (kind === 'var' && declaresIn.outer?.frame === scope.frame)
        declaresIn = declaresIn.outer;
      for (const { id, init } of declarations) {
        inits.set(id, init);
        walk(id, { ...scope, declaresIn }, 'Pattern');
        if (init) walk(init, scope, 'Expression');
      }
    },
    AssignmentExpression(node, scope, walk) {
      noteTarget(node.left);
      base.AssignmentExpression?.(node, { ...scope, declaresIn: undefined }, walk);
    },
    UpdateExpression(node, scope, walk) {
      noteTarget(node.argument);
      base.UpdateExpression?.(node, scope, walk);
    },
    CallExpression(node, scope, walk) {
      const { callee } = node;
      const method = callee.type === 'MemberExpression' && Reflect.get(callee.property, 'name');
      if (callee.type === 'Identifier') uses.set(callee, 'calls');
      else if (ADDS.test(method)) uses.set(rootOf(callee), 'adds');
      else if (CHANGES.test(method)) uses.set(rootOf(callee), 'changes');
      noteWrappers(callee, node.arguments);
      base.CallExpression?.(node, scope, walk);
    },
    Identifier: (id, scope) => void mentions.push([id, scope]),
    VariablePattern(id: Identifier, scope: Scope) {
      if (scope.declaresIn) return declare(id, scope.declaresIn);
      uses.set(id, 'assigns');
      mentions.push([id, scope]);
    },
    BlockStatement: block,
    StaticBlock: block,
    CatchClause: block,
    SwitchStatement: block,
    ForStatement: block,
    ForInStatement: block,
    ForOfStatement: block,
  };
  const frame: Frame = { node: program, outer: undefined, level: 'module' };
  recursive(program, { frame, outer: undefined, variables: new Map() }, visitors);

  for (const [id, from] of mentions) {
    let scope: Scope | undefined = from;
    while (scope && !scope.variables.has(id.name)) scope = scope.outer;
    scope?.variables.get(id.name)?.uses.push({ frame: from.frame, use: uses.get(id) ?? 'reads' });
  }
  return variables;
}
