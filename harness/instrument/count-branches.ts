import type { AnyNode, Expression, Function as FunctionNode, Program, Statement } from 'acorn';
import { base, type RecursiveVisitors, recursive } from 'acorn-walk';
import type { Difference } from '../contract/differences.js';
import { isAsm, isDirective } from './forms.js';
import type { Scopes } from './scopes.js';
import type { Locate, Origin, ScriptEdits } from './script-edits.js';
import { findUses } from './sites.js';

/** The array that the inserted code counts in. */
export const COUNTS = '__lockcheckCounts';
/** Stands for the counter of code that runs whenever its file is imported. */
export const AT_IMPORT = -1;

/** Which counter tells whether a line or a function has run. */
export interface BranchTable {
  counters: number;
  /** The game's counters come first, so that they have the same indexes in each of its bundles. */
  gameCounters: number;
  /** File → pairs of a line and a counter. A line may have several. */
  lines: Record<string, number[]>;
  functions: CountedFunction[];
  sites: Site[];
}

/** Where the game calls a built-in that differs between machines. */
export interface Site {
  file: string;
  line: number;
  builtIn: string;
  difference: Difference;
  /** It rises exactly when the call is made. */
  counter: number;
}

/** @param first The table of an earlier bundle of the same game. */
export function emptyTable(first?: BranchTable): BranchTable {
  return { counters: first?.counters ?? 0, gameCounters: 0, lines: {}, functions: [], sites: [] };
}

/** Tells a peer which counters are those of sites, and gives the bundle's importer all of them. */
export function countersPrelude({ sites }: BranchTable): string {
  return `${COUNTS}.sites = [${sites.map(({ counter }) => counter)}]; export { ${COUNTS} };`;
}

interface CountedFunction {
  name: string;
  file: string;
  line: number;
  /** In lines. */
  size: number;
  counter: number;
}

/** A script, and what is known of where its code came from. */
export interface Script {
  edits: ScriptEdits;
  scopes: Scopes;
  locate: Locate;
  /** Whether branches are counted in this file. */
  isCounted(file: string): boolean;
  /** Whether the file is the subject's own, or of the package that holds its rules. */
  isGame(file: string): boolean;
  /** False for code with nothing to count, which then needs no walk. */
  needsWalk(node: AnyNode): boolean;
}

interface Scope {
  /** The innermost counter that this code runs under. */
  counter: number;
  /** The name that an anonymous function would get here. */
  name?: string;
}

type Walk = (node: AnyNode, scope: Scope, as?: string) => void;

/** An innermost loop counts in this variable, since a write to memory on each turn can double its time. */
const TURNS = '__lockcheckTurns';
const NOT_IN_TIGHT_LOOP = /\b(for|while|await|yield)\b/;
const LEAVES = /^(Return|Throw|Break|Continue)Statement$/;
const HOLDS_NO_CODE = /^(Block|Empty)Statement$|^(Function|Import|Export\w+)Declaration$/;

/** The bundler's code for a module's exports, whose getters have the names of what is exported. */
const LISTS_EXPORTS = /^(__export\d*\(|var \w+_exports\d* = \{\};)/;

/** Inserts a counter into each branch of the counted files. */
export function countBranches(program: Program, script: Script, table: BranchTable): void {
  const { edits, locate } = script;
  /** How many statements that leave early the walk has met. */
  let leaves = 0;
  /** Whether the latest counted code that it has met is the game's. */
  let isInGame = true;

  /** An engine quotes these in errors such as "… is not a function", so they stay as written. */
  const quoted = new Set<AnyNode>();

  /** What follows `if (…) return;` runs under its `else`. The walk misses a `return` with no value. */
  const pastGuards = new Map<AnyNode, Scope>();

  function keepAsWritten(node: AnyNode | null | undefined): void {
    if (node?.type === 'LogicalExpression') {
      quoted.add(node);
      keepAsWritten(node.left);
      keepAsWritten(node.right);
    } else if (node?.type === 'MemberExpression') {
      keepAsWritten(node.object);
      keepAsWritten(node.property);
    }
  }

  function countedOrigin(offset: number): Origin | undefined {
    const origin = locate(offset);
    if (!origin || !script.isCounted(origin.file)) return undefined;
    isInGame = script.isGame(origin.file);
    return origin;
  }

  function newCounter(): number {
    const counter = isInGame ? table.gameCounters++ : table.counters;
    table.counters = Math.max(table.counters, counter + 1);
    return counter;
  }

  function countSites(): void {
    // Most of a bundle may be libraries.
    const body = program.body.filter(
      ({ type, start }) =>
        program.sourceType === 'script' ||
        type === 'ImportDeclaration' ||
        script.isGame(locate(start)?.file ?? ''),
    );
    for (const { offset, watch, ...use } of findUses(
      { ...program, body },
      script.scopes,
      edits.text,
    )) {
      const origin = countedOrigin(offset);
      if (!origin || !script.isGame(origin.file)) continue;
      const counter = newCounter();
      table.sites.push({ file: origin.file, line: origin.line, ...use, counter });
      for (const [at, text] of watch(`${COUNTS}[${counter}]++`)) edits.insert(at, text);
    }
  }

  /** As the source has it. The bundler numbers names that clash, and makes one up for a default export. */
  function nameIn(node: AnyNode): string | undefined {
    if (node.type === 'MemberExpression') return nameIn(node.property);
    if (node.type === 'Literal') return String(node.value);
    if (node.type !== 'Identifier' && node.type !== 'PrivateIdentifier') return undefined;
    return (locate(node.start)?.name ?? node.name).replace(/^\w+_default\d*$/, '(anonymous)');
  }

  function noteLine(node: { start: number }, { counter }: Scope): void {
    const origin = countedOrigin(node.start);
    if (!origin) return;
    table.lines[origin.file] ??= [];
    table.lines[origin.file].push(origin.line, counter);
  }

  /** Inserts a new counter between `before` and `after`, and gives the scope that it opens. */
  function count(offset: number, before: string, after: string): Scope {
    const counter = newCounter();
    edits.insert(offset, `${before}${COUNTS}[${counter}]++${after}`);
    return { counter };
  }

  function countExpression(node: Expression, walk: Walk): Scope {
    const inner = count(node.start, '(', ', ');
    noteLine(node, inner);
    walk(node, inner, 'Expression');
    edits.insert(node.end, ')');
    return inner;
  }

  function countStatement(node: Statement, walk: Walk): void {
    walk(node, count(node.start, '{', '; '), 'Statement');
    edits.insert(node.end, '}');
  }

  function walkList(statements: AnyNode[], outer: Scope, walk: Walk, mayCount = true): void {
    let scope: Scope = { counter: outer.counter };
    let mayHaveLeft = false;
    for (const statement of statements) {
      if (isDirective(statement) || LISTS_EXPORTS.test(edits.textOf(statement))) continue;
      if (mayHaveLeft && mayCount && countedOrigin(statement.start)) {
        scope = count(statement.start, ';', '; ');
      }
      const before = leaves;
      walk(statement, scope, 'Statement');
      mayHaveLeft = leaves > before;
      scope = pastGuards.get(statement) ?? scope;
    }
  }

  function walkFunction(node: FunctionNode, scope: Scope, walk: Walk): void {
    const { body } = node;
    const statements = body.type === 'BlockStatement' ? body.body : [];
    if (isAsm(body)) return;
    const origin = countedOrigin(body.start);
    const before = leaves;
    if (origin) {
      const start = statements.find((first) => !isDirective(first))?.start ?? body.end - 1;
      const { file, line } = countedOrigin(node.start) ?? origin;
      const size = Math.max((countedOrigin(body.end - 1)?.line ?? line) - line, 0) + 1;
      const name = scope.name ?? (node.id ? nameIn(node.id) : undefined) ?? '(anonymous)';
      const inner =
        body.type === 'BlockStatement' ? count(start, ';', '; ') : countExpression(body, walk);
      table.functions.push({ name, file, line, size, counter: inner.counter });
      // genhtml refuses a function whose first line is not among the lines.
      noteLine(countedOrigin(node.start) ? node : body, inner);
      walkList(statements, inner, walk);
      for (const parameter of node.params) walk(parameter, inner, 'Pattern');
    } else {
      base.Function?.(node, scope, walk);
    }
    leaves = before;
  }

  /** Visits a node in its own way only where branches are counted. */
  function whereCounted<Node extends AnyNode>(
    visit: (node: Node, scope: Scope, walk: Walk) => void,
  ) {
    return (node: Node, scope: Scope, walk: Walk) => {
      const visitor = countedOrigin(node.start) ? visit : (base[node.type] as typeof visit);
      visitor(node, scope, walk);
    };
  }

  const loop = whereCounted((node: AnyNode & { body: Statement }, scope, walk) => {
    const isLabelled = edits.text
      .slice(Math.max(0, node.start - 200), node.start)
      .trimEnd()
      .endsWith(':');
    const isTight = !isLabelled && !NOT_IN_TIGHT_LOOP.test(edits.textOf(node.body));
    const counter = newCounter();
    if (isTight) edits.insert(node.start, `{let ${TURNS} = 0; try {`);
    base[node.type]?.(node as never, scope, (child: AnyNode, _: Scope, as?: string) => {
      if (child !== node.body) return walk(child, scope, as);
      edits.insert(child.start, `{${isTight ? TURNS : `${COUNTS}[${counter}]`}++; `);
      walk(child, { counter }, 'Statement');
      edits.insert(child.end, '}');
    });
    // Its turns are several times cheaper than other branches, and beyond the first few count so.
    const weighed = `${TURNS} < 8 ? ${TURNS} : 6 + (${TURNS} >> 2)`;
    if (isTight) edits.insert(node.end, `} finally { ${COUNTS}[${counter}] += ${weighed}; }}`);
  });

  /** Passes on the name under which a value is stored. */
  const named = (keyOf: (node: never) => AnyNode) => (node: AnyNode, scope: Scope, walk: Walk) =>
    base[node.type]?.(node as never, { ...scope, name: nameIn(keyOf(node as never)) }, walk);
  const byKey = named(({ key }) => key);

  const visitors: RecursiveVisitors<Scope> = {
    Program: (node, scope, walk) => walkList(node.body, scope, walk, false),
    BlockStatement: (node, scope, walk) => walkList(node.body, scope, walk),
    Statement(node, scope, walk) {
      if (!script.needsWalk(node)) return;
      if (LEAVES.test(node.type)) leaves++;
      if (node.type === 'ForOfStatement') keepAsWritten(node.right);
      if (node.type === 'VariableDeclaration') {
        for (const { id, init } of node.declarations)
          if (id.type !== 'Identifier') keepAsWritten(init);
      }
      if (!HOLDS_NO_CODE.test(node.type)) noteLine(node, scope);
      walk(node, scope);
    },
    Function: walkFunction,
    CallExpression(node, scope, walk) {
      keepAsWritten(node.callee);
      // A callback does not take the name of the call's result, as the bundler's naming call does.
      const keepsName = edits.text.startsWith('__name', node.start);
      base.CallExpression?.(node, keepsName ? scope : { ...scope, name: undefined }, walk);
    },
    VariableDeclarator: named(({ id }) => id),
    AssignmentExpression: named(({ left }) => left),
    Property: byKey,
    MethodDefinition: byKey,
    PropertyDefinition: byKey,
    IfStatement: whereCounted((node, scope, walk: Walk) => {
      let link: Statement = node;
      walk(node.test, scope, 'Expression');
      // A long chain of `else if` is walked, and stays, flat.
      while (link.type === 'IfStatement') {
        countStatement(link.consequent, walk);
        if (!link.alternate) {
          const otherwise = count(link.end, ' else ', ';');
          if (link === node && LEAVES.test(node.consequent.type)) pastGuards.set(node, otherwise);
          return;
        }
        link = link.alternate;
        if (link.type === 'IfStatement') countExpression(link.test, walk);
      }
      countStatement(link, walk);
    }),
    ConditionalExpression: whereCounted((node, scope, walk: Walk) => {
      walk(node.test, scope, 'Expression');
      countExpression(node.consequent, walk);
      countExpression(node.alternate, walk);
    }),
    LogicalExpression: whereCounted((node, scope, walk: Walk) => {
      walk(node.left, scope, 'Expression');
      if (quoted.has(node)) walk(node.right, scope, 'Expression');
      else countExpression(node.right, walk);
    }),
    SwitchStatement: whereCounted((node, scope, walk: Walk) => {
      walk(node.discriminant, scope, 'Expression');
      for (const { test, consequent } of node.cases) {
        if (test) walk(test, scope, 'Expression');
        if (consequent.length === 0) continue;
        walkList(consequent, count(consequent[0].start, '', '; '), walk);
      }
    }),
    CatchClause: whereCounted(({ param, body }, scope, walk: Walk) => {
      if (param) walk(param, scope, 'Pattern');
      walk(body, count(body.start + 1, '', '; '));
    }),
    ForStatement: loop,
    ForInStatement: loop,
    ForOfStatement: loop,
    WhileStatement: loop,
    DoWhileStatement: loop,
  };
  // First, so that a site's brackets close before the block that its statement is put in.
  countSites();
  recursive(program, { counter: AT_IMPORT }, visitors);
}
