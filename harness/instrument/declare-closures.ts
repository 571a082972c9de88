// Lets the reader of state see the variables that a function captures, where those can change.
import type { AnyNode } from 'acorn';
import type { Reference } from 'eslint-scope';
import { type Role, rolesOf } from './captured-state.js';
import { around, calledName, firstStatementIn, keyOf, targetOf } from './forms.js';
import { CAPTURE } from './prelude.js';
import type { Script } from './script.js';
import { quote } from './script-edits.js';
import { append, functionIn, homeOf, isBinding, levelOf, usersOf, Variables } from './variables.js';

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
const nameOf = (node: AnyNode) =>
  (Reflect.get(node.parent, 'computed') ? undefined : keyOf(targetOf(node))) ?? '';

function capturesIn(script: Script) {
  const all = new Variables(script);
  const byFunction = new Map<AnyNode, Captures>();
  /** By helper. Undefined stands for those that a call has made, such as a generator. */
  const callers = new Map<AnyNode | undefined, AnyNode[]>();
  function add(node: AnyNode, code: string, name: string, role: Role): void {
    const captures: Captures = byFunction.get(node) ?? new Map();
    if (levelOf(node) !== 'local' || captures.get(code)?.role === 'state') return;
    byFunction.set(node, captures.set(code, { name, role }));
  }
  for (const variable of script.scopes.scopes.flatMap(({ variables }) => variables)) {
    const [id] = variable.identifiers as AnyNode[];
    const block = variable.scope.block as AnyNode;
    const isInside = (node: AnyNode) =>
      node !== block && node.start >= block.start && node.end <= block.end;
    const isCaptured = ({ identifier }: Reference) =>
      usersOf(identifier as AnyNode, isInside).length > 0;
    const origin = id && variable.references.some(isCaptured) && script.originAt(id.start);
    // A library's module has its own counters and caches.
    if (!origin || (origin.author !== 'own' && levelOf(homeOf(variable)) !== 'local')) continue;
    const roleAt = rolesOf(variable, origin.author === 'own', all);
    for (const use of all.usesOf(variable)) {
      const users = usersOf(use.id, isInside);
      const role = users.length > 0 && roleAt(use);
      if (role === 'helper') {
        const helper = functionIn(id);
        const isMade = all.sourcesOf(variable).some(({ type }) => type === 'CallExpression');
        if (helper || isMade) for (const node of users) append(callers, helper, node);
      } else if (role)
        for (const node of users) add(node, variable.name, origin.name ?? variable.name, role);
    }
  }
  const withState = new Set([undefined, ...byFunction.keys()]);
  for (const helper of withState) {
    for (const caller of callers.get(helper) ?? []) {
      add(caller, UNSEEN, '', 'shared');
      withState.add(caller);
    }
  }
  // Arrow functions and calls of `bind` keep a `this`.
  for (const node of script.all('ThisExpression')) {
    const { start = -1 } =
      around(node, ({ type }) => type.startsWith('Function') || type === 'ClassBody') ?? {};
    for (const user of usersOf(node, (one) => one.start > start))
      add(user, 'this', 'this', 'shared');
  }
  return byFunction;
}

export function declareClosures(script: Script): void {
  for (const [node, captures] of capturesIn(script)) {
    const { parent } = node;
    const [state, shared] = (['state', 'shared'] as const).map((role) =>
      [...captures].filter(([, captured]) => captured.role === role),
    );
    const names = quote(state.map(([, { name }]) => name).join(' '));
    const values = [...state, ...shared].map(([code]) => code);
    const call = (key = '""') => ` ${CAPTURE}(${names}, () => [${values}], ${key}, `;
    const wrap = (value: AnyNode, key?: string) => script.wrap(value, call(key), ')');
    if (isBinding(node)) {
      // It may be a link in an optional chain, which brackets would cut.
      if (parent.start !== node.start) wrap(node);
    } else if (node.type === 'FunctionDeclaration') {
      // It can be used before its own line.
      const first = parent.type !== 'SwitchCase' && firstStatementIn(parent);
      if (first && node.id) script.insert(first.start, `;${call()}${node.id.name});`);
    } else if (parent.type === 'Property' && (parent.method || parent.kind !== 'init')) {
      const key = parent.computed ? script.textOf(parent.key) : quote(nameOf(node));
      const isKnown = parent.method && (!parent.computed || PLAIN_KEY.test(key));
      const holder = parent.parent;
      if (isKnown && holder.parent.type !== 'MemberExpression') wrap(holder, key);
    } else if (parent.type === 'CallExpression' || parent.type === 'NewExpression') {
      const isMethod = parent.callee.type === 'MemberExpression';
      if (parent.callee !== node && !(isMethod && CALLS_AT_ONCE.test(calledName(parent))))
        wrap(node);
    } else if (parent.type !== 'MethodDefinition' && parent.type !== 'MemberExpression') {
      wrap(node, quote(nameOf(node)));
    }
  }
}
