import type { AnyNode, Function as FunctionNode, IfStatement } from 'acorn';
import { type Author, isGame } from './authors.js';
import { firstStatementIn, isFunction, keepsName, keyOf, statementsIn, targetOf } from './forms.js';
import { AT_IMPORT, type BranchTable, newCounter } from './notes.js';
import { COUNTS } from './prelude.js';
import type { Origin, Script } from './script.js';

/** An innermost loop counts in this variable, since a write to memory on each turn can double its time. */
const TURNS = '__lockcheckTurns';
const NOT_IN_TIGHT_LOOP = /\b(for|while|await|yield)\b/;
const LOOP = /^(For\w*|\w*While)Statement$/;
const LEAVES = /^(Return|Throw|Break|Continue)Statement$/;
const HOLDS_CODE = /^(?!Block|Empty)\w+Statement$|^(Variable|Class)Declaration$/;
const MAY_COUNT = /(Statement|Declaration|(Function|Conditional|Logical)Expression|Clause)$/;
/** The bundler's own statements, which keep a name or list a module's exports. */
const GENERATED = /^(__name\d*\([\w$]+,|__export\d*\(|var \w+_exports\d* = \{\};)/;

/** An engine quotes these in errors such as "… is not a function", so they stay as written. */
function isQuoted(node: AnyNode): boolean {
  const { parent } = node;
  if (parent.type === 'LogicalExpression' || parent.type === 'MemberExpression')
    return isQuoted(parent);
  if (parent.type === 'VariableDeclarator') return parent.id.type !== 'Identifier';
  if (parent.type === 'ForOfStatement') return parent.right === node;
  return parent.type === 'CallExpression' && parent.callee === node;
}

/** The whole value that a function is stored as, or in. A callback is no part of its call's result. */
function storedWith(node: AnyNode): AnyNode {
  const isPart = keepsName(node.parent) || /^(Array|New)Expression$/.test(node.parent.type);
  return isPart ? storedWith(node.parent) : node;
}

/** Whether play goes on at the end of this statement, after one in it that leaves early. */
function ends(leave: AnyNode, statement: AnyNode): boolean {
  if (leave.type !== 'BreakStatement' && leave.type !== 'ContinueStatement') return false;
  if (leave.label)
    return statement.type === 'LabeledStatement' && statement.label.name === leave.label.name;
  const isSwitch = statement.type === 'SwitchStatement';
  return LOOP.test(statement.type) || (isSwitch && leave.type === 'BreakStatement');
}

const nextTo = (statement: AnyNode): AnyNode | undefined => {
  const list = statementsIn(statement.parent);
  return list[list.indexOf(statement) + 1];
};

/** The statements that start a branch in a list: a case's first, and each after one that may leave. */
function startsIn({ nodes }: Script): Set<AnyNode | undefined> {
  const starts = new Set<AnyNode | undefined>();
  for (const node of nodes) {
    if (node.type === 'SwitchCase') starts.add(node.consequent[0]);
    if (!LEAVES.test(node.type)) continue;
    const goesOn = (left: AnyNode) =>
      isFunction(left) || left.parent.type === 'Program' || ends(node, left);
    for (let left = node; !goesOn(left); left = left.parent) starts.add(nextTo(left));
  }
  return starts;
}

/** Inserts a counter into each branch of the code whose author `counts`. */
export function countBranches(script: Script, table: BranchTable, counts: (by: Author) => boolean) {
  const starts = startsIn(script);
  /** What the code in a node runs under. That of a list changes as its statements go by. */
  const counters = new Map<AnyNode, number>();
  const counterAt = (node?: AnyNode): number =>
    node ? (counters.get(node) ?? counterAt(node.parent)) : AT_IMPORT;

  function countedOrigin(offset: number): Origin | undefined {
    const origin = script.originAt(offset);
    return origin && counts(origin.author) ? origin : undefined;
  }

  function noteLine(node: AnyNode, origin = countedOrigin(node.start)): void {
    if (!origin) return;
    const { file, line } = origin;
    table.lines[file] ??= {};
    table.lines[file][line] ??= [];
    table.lines[file][line].push(counterAt(node));
  }

  /** Gives the code in a node a new counter, and returns that as code. */
  function open(node: AnyNode, { author }: Origin): string {
    counters.set(node, newCounter(table, isGame(author)));
    return `${COUNTS}[${counters.get(node)}]`;
  }

  function countExpression(node: AnyNode, origin: Origin, owner = node): void {
    script.wrap(node, `(${open(owner, origin)}++, `, ')');
    noteLine(node);
  }

  /** As the source has it. The bundler numbers names that clash, and makes one up for a default export. */
  function nameIn(node?: AnyNode | null): string | undefined {
    if (node?.type === 'MemberExpression') return nameIn(node.property);
    const name = node && (script.originAt(node.start)?.name ?? keyOf(node));
    return name?.replace(/^\w+_default\d*$/, '(anonymous)');
  }

  function countFunction(node: FunctionNode & AnyNode): void {
    const { body } = node;
    const origin = countedOrigin(body.start);
    if (!origin) return;
    if (node.expression) countExpression(body, origin, node);
    else script.insert(firstStatementIn(body)?.start ?? body.end - 1, `;${open(node, origin)}++; `);
    const head = countedOrigin(node.start) ?? origin;
    const { file, line } = head;
    const size = Math.max((countedOrigin(body.end - 1)?.line ?? line) - line, 0) + 1;
    const name = nameIn(targetOf(storedWith(node))) ?? nameIn(node.id) ?? '(anonymous)';
    table.functions.push({ name, file, line, size, counter: counterAt(node) });
    // genhtml refuses a function whose first line is not among the lines.
    noteLine(node, head);
  }

  function countIf(node: IfStatement, origin: Origin): void {
    const { consequent, alternate } = node;
    script.wrap(consequent, `{${open(consequent, origin)}++; `, '}');
    if (alternate?.type === 'IfStatement') {
      // A long chain of `else if` stays flat.
      countExpression(alternate.test, origin, alternate);
      countIf(alternate, origin);
    } else if (alternate) script.wrap(alternate, `{${open(alternate, origin)}++; `, '}');
    // What follows `if (…) return;` has a counter, which does for its `else`.
    else if (!(LEAVES.test(consequent.type) && nextTo(node)))
      script.wrap(node, '', ` else ${COUNTS}[${newCounter(table, isGame(origin.author))}]++;`);
  }

  function countLoop(node: AnyNode, body: AnyNode, origin: Origin): void {
    const counter = open(body, origin);
    const isTight =
      node.parent.type !== 'LabeledStatement' && !NOT_IN_TIGHT_LOOP.test(script.textOf(body));
    // Its turns are several times cheaper than other branches, and beyond the first few count so.
    const weighed = `${TURNS} < 8 ? ${TURNS} : 6 + (${TURNS} >> 2)`;
    if (isTight)
      script.wrap(node, `{let ${TURNS} = 0; try {`, `} finally { ${counter} += ${weighed}; }}`);
    script.wrap(body, `{${isTight ? TURNS : counter}++; `, '}');
  }

  let skippedUntil = 0;
  for (const node of script.nodes) {
    if (node.start < skippedUntil || !MAY_COUNT.test(node.type)) continue;
    // A chain of `else if` was counted whole, at its first link.
    if (node.type === 'IfStatement' && Reflect.get(node.parent, 'alternate') === node) continue;
    const origin = countedOrigin(node.start);
    if (origin && starts.has(node)) script.wrap(node, `;${open(node.parent, origin)}++; `);
    if (isFunction(node)) countFunction(node);
    else if ('directive' in node || GENERATED.test(script.textOf(node))) skippedUntil = node.end;
    if (!origin || node.start < skippedUntil) continue;
    if (HOLDS_CODE.test(node.type)) noteLine(node, origin);
    if (node.type === 'IfStatement') countIf(node, origin);
    else if (LOOP.test(node.type)) countLoop(node, Reflect.get(node, 'body'), origin);
    else if (node.type === 'CatchClause')
      script.insert(node.body.start + 1, `${open(node.body, origin)}++; `);
    else if (node.type === 'LogicalExpression' && !isQuoted(node))
      countExpression(node.right, origin);
    else if (node.type === 'ConditionalExpression') {
      countExpression(node.consequent, origin);
      countExpression(node.alternate, origin);
    }
  }
}
