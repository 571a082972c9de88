// Forms of code that several passes must know, most of them the bundler's.
import type { AnyNode, CallExpression, Program } from 'acorn';
import { simple } from 'acorn-walk';

const MODULE_WRAPPER = /^__(commonJS|esm)\d*$/;

/** The name of a key or a variable. */
export const keyOf = (node?: AnyNode): string | undefined =>
  node && (Reflect.get(node, 'name') ?? Reflect.get(node, 'value')?.toString());

/** The name of what a call calls, such as `push` for `units.push(…)`. */
export const calledName = ({ callee }: Pick<CallExpression, 'callee'>): string =>
  keyOf(callee.type === 'MemberExpression' ? callee.property : callee) ?? '';

export const isDirective = (node: AnyNode) => 'directive' in node;

/** Whether it is the body of a function in asm.js, which an engine compiles only in its exact form. */
export const isAsm = (node: AnyNode) =>
  node.type === 'BlockStatement' && Reflect.get(node.body[0] ?? {}, 'directive') === 'use asm';

/** Whether the last of these is the function in which the bundler keeps a module until it is asked for. */
export function wrapsModule(ancestors: AnyNode[]): boolean {
  const call = ancestors.at(-4);
  return call?.type === 'CallExpression' && MODULE_WRAPPER.test(calledName(call));
}

/** A script that the bundle carries as text, since it is not strict. */
interface CarriedScript {
  text: string;
  file: string;
  offset: number;
}

/** Such a script is run by `runInThisContext(text, { filename })`. An edited text stands before `??`. */
function scriptIn(call: CallExpression): CarriedScript | undefined {
  const [code, options] = call.arguments;
  if (calledName(call) !== 'runInThisContext' || options?.type !== 'ObjectExpression') return;
  const [text, file] = [
    code.type === 'LogicalExpression' ? code.left : code,
    Reflect.get(options.properties[0] ?? {}, 'value'),
  ].map((node) => (node?.quasis?.length === 1 ? node.quasis[0].value.cooked : node?.value));
  return typeof text === 'string' && typeof file === 'string'
    ? { text, file, offset: code.start }
    : undefined;
}

export function scriptsIn(bundle: Program): CarriedScript[] {
  const scripts: (CarriedScript | undefined)[] = [];
  simple(bundle, { CallExpression: (call) => scripts.push(scriptIn(call)) });
  return scripts.filter((script) => script !== undefined);
}
