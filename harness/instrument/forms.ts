// Forms of code that several passes must know, most of them the bundler's.
import type { AnyNode, CallExpression } from 'acorn';

/** The name of a key or a variable. */
export const keyOf = (node?: AnyNode): string | undefined =>
  node && (Reflect.get(node, 'name') ?? Reflect.get(node, 'value')?.toString());

/** The name of what a call calls, such as `push` for `units.push(…)`. */
export const calledName = ({ callee }: Pick<CallExpression, 'callee'>): string =>
  keyOf(callee.type === 'MemberExpression' ? callee.property : callee) ?? '';

export const isFunction = (node: AnyNode) =>
  node.type === 'ArrowFunctionExpression' ||
  node.type === 'FunctionExpression' ||
  node.type === 'FunctionDeclaration';

export const isAsm = (node: AnyNode) =>
  isFunction(node) && Reflect.get(statementsIn(node.body)[0] ?? {}, 'directive') === 'use asm';

/** The bundler's call that gives a function or a class the name that it had. */
export const keepsName = (node: AnyNode) =>
  node.type === 'CallExpression' && /^__name\d*$/.test(keyOf(node.callee) ?? '');

/** Whether it is the function in which the bundler keeps a module until it is asked for. */
export function wrapsModule(node?: AnyNode): boolean {
  const call = node?.parent?.parent?.parent;
  return call?.type === 'CallExpression' && /^__(commonJS|esm)\d*$/.test(calledName(call));
}

/** Empty for a node that is no list of statements. */
export function statementsIn(node: AnyNode): AnyNode[] {
  if (node.type === 'SwitchCase') return node.consequent;
  return node.type === 'BlockStatement' || node.type === 'Program' ? node.body : [];
}

/** Nothing may go before a directive, such as `'use strict'`. */
export const firstStatementIn = (node: AnyNode) =>
  statementsIn(node).find((statement) => !('directive' in statement));

/** The variable, field or key under which a value is stored. */
export function targetOf({ parent }: AnyNode): AnyNode | undefined {
  if (parent.type === 'VariableDeclarator') return parent.id;
  if (parent.type === 'AssignmentExpression' || parent.type === 'AssignmentPattern')
    return parent.left;
  return 'key' in parent ? parent.key : undefined;
}

/** The nearest node above this one that passes the test. */
export function around(node: AnyNode, test: (above: AnyNode) => boolean): AnyNode | undefined {
  let above = node.parent;
  while (above && !test(above)) above = above.parent;
  return above;
}
