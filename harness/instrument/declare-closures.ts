// Lets the reader of state see the variables that a function captures, where those can change.
import type { AnyNode } from 'acorn';
import { ancestor } from 'acorn-walk';
import { type Role, rolesOf } from './captured-state.js';
import { quote } from './declare-classes.js';
import { calledName, isDirective, keyOf } from './forms.js';
import type { Scopes } from './scopes.js';
import type { Locate, ScriptEdits } from './script-edits.js';
import { append, isBinding, Variables } from './variables.js';

/** The function that the inserted code calls. It returns its last argument. */
export const CAPTURE = '__lockcheckCapture';

/** These keep no callback, and get most of those that a tick makes. */
const CALLS_AT_ONCE =
  /^(map|flatMap|filter|forEach|some|every|find(Last)?(Index)?|reduce(Right)?|sort|toSorted|from|replace(All)?)$/;
/** A computed key that can be read twice, with no effect. */
const PLAIN_KEY = /^[\w$.]+$/;

/** Code for an object that no state holds, so that the report names the function. */
const UNSEEN = '[]';

/** By a variable's name in the bundle: its name in the source, and its role. */
type Captures = Map<string, { name: string; role: Role }>;

/** The name that the engine would give to a function, were it not passed to a call. */
function nameFrom(parent: AnyNode): string | undefined {
  if (parent.type === 'VariableDeclarator') return keyOf(parent.id);
  if (parent.type === 'AssignmentExpression' || parent.type === 'AssignmentPattern')
    return keyOf(parent.left);
  return 'computed' in parent && 'key' in parent && !parent.computed
    ? keyOf(parent.key)
    : undefined;
}

function capturesIn(all: Variables, locate: Locate, isOwn: (file: string) => boolean) {
  const byFunction = new Map<AnyNode, Captures>();
  /** By helper. Undefined stands for those that a call has made, such as a generator. */
  const callers = new Map<AnyNode | undefined, AnyNode[]>();
  function add(node: AnyNode, code: string, name: string, role: Role): void {
    const captures: Captures = byFunction.get(node) ?? new Map();
    if (all.levelOf(node) !== 'local' || captures.get(code)?.role === 'state') return;
    byFunction.set(node, captures.set(code, { name, role }));
  }
  for (const [variable, uses] of all.uses) {
    const [id] = variable.identifiers as AnyNode[];
    const { block } = variable.scope;
    const isInside = (node: AnyNode) =>
      node !== block &&
      node.start >= (block as AnyNode).start &&
      node.end <= (block as AnyNode).end;
    const captured = uses.filter(({ within }) => within.some(isInside));
    const origin = id && captured.length > 0 && locate(id.start);
    if (!origin) continue;
    const roleAt = rolesOf(variable, isOwn(origin.file), all);
    for (const use of captured) {
      const role = roleAt(use);
      if (!role) continue;
      const users = use.within.filter(isInside);
      if (role === 'helper') {
        const helper = all.functionIn(id);
        const isMade = all.sourcesOf(variable).some(({ type }) => type === 'CallExpression');
        if (helper || isMade) for (const node of users) append(callers, helper, node);
      } else for (const node of users) add(node, variable.name, origin.name ?? variable.name, role);
    }
  }
  const withState = new Set([undefined, ...byFunction.keys()]);
  for (const helper of withState) {
    for (const caller of callers.get(helper) ?? []) {
      add(caller, UNSEEN, '', 'shared');
      withState.add(caller);
    }
  }
  for (const node of all.keepingThis) add(node, 'this', 'this', 'shared');
  return byFunction;
}

/** Call it before any other insertion, so that its brackets close first. */
export function declareClosures(
  scopes: Scopes,
  edits: ScriptEdits,
  locate: Locate,
  isOwn: (file: string) => boolean,
): void {
  const byFunction = capturesIn(new Variables(scopes, edits), locate, isOwn);

  function declare(_: unknown, __: unknown, ancestors: AnyNode[]): void {
    const [above, holder, parent, node] = [-4, -3, -2, -1].map((at) => ancestors.at(at) as AnyNode);
    const captures = byFunction.get(node);
    if (!captures) return;
    const [state, shared] = (['state', 'shared'] as const).map((role) =>
      [...captures].filter(([, captured]) => captured.role === role),
    );
    const names = quote(state.map(([, { name }]) => name).join(' '));
    const values = [...state, ...shared].map(([code]) => code);
    const call = (key = '""') => ` ${CAPTURE}(${names}, () => [${values}], ${key}, `;
    const wrap = ({ start, end }: AnyNode, key?: string) => {
      edits.insert(start, call(key));
      edits.insert(end, ')');
    };
    if (isBinding(node)) {
      // Other passes may open a block where a statement starts.
      if (parent.start !== node.start) wrap(node);
    } else if (node.type === 'FunctionDeclaration') {
      // It can be used before its own line.
      const body = parent.type === 'BlockStatement' || parent.type === 'Program' ? parent.body : [];
      const first = body.find((statement) => !isDirective(statement));
      if (first && node.id) edits.insert(first.start, `;${call()}${node.id.name});`);
    } else if (parent.type === 'Property' && (parent.method || parent.kind !== 'init')) {
      const key = parent.computed ? edits.textOf(parent.key) : quote(nameFrom(parent));
      const isKnown = parent.method && (!parent.computed || PLAIN_KEY.test(key));
      if (isKnown && above.type !== 'MemberExpression') wrap(holder, key);
    } else if (parent.type === 'CallExpression' || parent.type === 'NewExpression') {
      const isMethod = parent.callee.type === 'MemberExpression';
      if (parent.callee !== node && !(isMethod && CALLS_AT_ONCE.test(calledName(parent))))
        wrap(node);
    } else if (parent.type !== 'MethodDefinition' && parent.type !== 'MemberExpression') {
      wrap(node, quote(nameFrom(parent) ?? ''));
    }
  }
  ancestor(scopes.program, { Function: declare, CallExpression: declare });
}
