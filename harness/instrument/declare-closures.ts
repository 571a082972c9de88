// Lets the reader of state see the variables that a function captures, where those can change.
import type { AnyNode, Function as FunctionNode, Program } from 'acorn';
import { ancestor } from 'acorn-walk';
import { quote } from './declare-classes.js';
import type { Origin, ScriptEdits } from './script-edits.js';
import { type Frame, type Variable, variablesOf } from './variables.js';

/** The function that the inserted code calls. It returns its last argument. */
export const CAPTURE = '__lockcheckCapture';

/** These keep no callback, and get most of those that a tick makes. */
const CALLS_AT_ONCE =
  /^(map|flatMap|filter|forEach|some|every|find(Last)?(Index)?|reduce(Right)?|sort|toSorted|from|replace(All)?)$/;
const CONTAINER = /^(Map|Set|DataView|\w*Array)$/;

/** A list or a record of plain values, as opposed to a world, of which `state()` may show only a part. */
function isFlat(init: AnyNode): boolean {
  if (init.type === 'ArrayExpression') return true;
  if (init.type === 'ObjectExpression') {
    const isNested = /^(Object|Array|New)Expression$/;
    return init.properties.every(
      (field) => field.type === 'Property' && !isNested.test(field.value.type),
    );
  }
  if (init.type !== 'NewExpression' && init.type !== 'CallExpression') return false;
  const made = init.callee.type === 'MemberExpression' ? init.callee.object : init.callee;
  return made.type === 'Identifier' ? CONTAINER.test(made.name) : isFlat(made);
}

/** Which uses of a variable make it part of a function's state. */
function usesThatCount({ frame, init, uses }: Variable, isOwn: boolean): Variable['uses'] {
  const assignments = uses.filter(({ use }) => use === 'assigns');
  const changesLater = assignments.some(
    (each) => each.frame !== frame && each.frame.level === 'local',
  );
  // A library's module has its own counters and caches.
  if (frame.level === 'module') return isOwn && changesLater ? uses : [];
  if (frame.level === 'wrapper' && !isOwn) return [];
  if (changesLater || (isOwn && assignments.length > 0)) return uses;
  const isChanged = uses.some(({ use }) => use === 'changes' || use === 'adds');
  // A library's generator is often a function around an object that nothing else can reach.
  const isHidden = !isOwn && (init?.type === 'NewExpression' || init?.type === 'ThisExpression');
  // A log that the function only adds to changes nothing that it does.
  if (isHidden || (isChanged && init && isFlat(init)))
    return uses.filter(({ use }) => use !== 'adds');
  // A function that it calls may have variables too.
  return uses.filter(({ use }) => use === 'calls');
}

const keyOf = (node: AnyNode): string | undefined =>
  Reflect.get(node, 'name') ?? Reflect.get(node, 'value')?.toString();

/** The name that the engine would give to a function, were it not passed to a call. */
function nameFrom(parent: AnyNode): string | undefined {
  if (parent.type === 'VariableDeclarator') return keyOf(parent.id);
  if (parent.type === 'AssignmentExpression' || parent.type === 'AssignmentPattern')
    return keyOf(parent.left);
  return 'computed' in parent && 'key' in parent && !parent.computed
    ? keyOf(parent.key)
    : undefined;
}

/** Call it before any other insertion, so that its brackets close first. */
export function declareClosures(
  program: Program,
  edits: ScriptEdits,
  locate: (offset: number) => Origin | undefined,
  isOwn: (file: string) => boolean,
): void {
  const captures = new Map<AnyNode | FunctionNode, Map<string, string>>();
  for (const variable of variablesOf(program)) {
    const { id, frame, uses } = variable;
    const origin = uses.some((use) => use.frame !== frame) && locate(id.start);
    if (!origin) continue;
    for (const use of usesThatCount(variable, isOwn(origin.file))) {
      for (let user: Frame = use.frame; user !== frame; user = user.outer ?? frame) {
        const names = captures.get(user.node) ?? new Map<string, string>();
        if (user.level === 'local')
          captures.set(user.node, names.set(id.name, origin.name ?? id.name));
      }
    }
  }

  function declare(node: FunctionNode, _: unknown, ancestors: unknown[]): void {
    const names = captures.get(node);
    if (!names) return;
    const [above, holder, parent] = [-4, -3, -2].map((at) => ancestors.at(at) as AnyNode);
    const call = (key?: string) =>
      ` ${CAPTURE}(${quote([...names.values()].join(' '))}, () => [${[...names.keys()]}], ${quote(key ?? '')}, `;
    const wrap = ({ start, end }: AnyNode | FunctionNode, key?: string) => {
      edits.insert(start, call(key));
      edits.insert(end, ')');
    };
    if (node.type === 'FunctionDeclaration') {
      // It can be used before its own line.
      const body = parent.type === 'BlockStatement' || parent.type === 'Program' ? parent.body : [];
      const first = body.find((statement) => !('directive' in statement));
      if (first && node.id) edits.insert(first.start, `;${call()}${node.id.name});`);
    } else if (parent.type === 'Property' && (parent.method || parent.kind !== 'init')) {
      const key = parent.method ? nameFrom(parent) : undefined;
      if (key !== undefined && above.type !== 'MemberExpression') wrap(holder, key);
    } else if (parent.type === 'CallExpression' || parent.type === 'NewExpression') {
      const { callee } = parent;
      const method = callee.type === 'MemberExpression' ? keyOf(callee.property) : '';
      if (callee !== node && !CALLS_AT_ONCE.test(method ?? '')) wrap(node);
    } else if (parent.type !== 'MethodDefinition' && parent.type !== 'MemberExpression') {
      wrap(node, nameFrom(parent));
    }
  }
  ancestor(program, { Function: declare });
}
