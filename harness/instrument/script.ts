// A script is parsed and walked once. Each pass then asks for the nodes that concern it.
import { type AnyNode, type Program, parse } from 'acorn';
import { base } from 'acorn-walk';
import { analyze, type ScopeManager, type Variable } from 'eslint-scope';
import { GENERATOR_FILE } from '../differences/usage-log.js';
import { InputError } from '../plumbing/input-error.js';
import type { Author } from './authors.js';
import { calledName, isAsm } from './forms.js';
import { ScriptEdits } from './script-edits.js';

declare module 'acorn' {
  interface Node {
    /** The script itself has none, and nor has what the walk leaves out. */
    parent: AnyNode;
    /** What a name stands for. A global has none. */
    variable?: Variable;
  }
}

/** A place in a file that somebody wrote. Lines count from 1, and columns from 0. */
export interface Origin {
  file: string;
  line: number;
  column: number;
  author: Author;
  /** What the file calls the identifier here, if the bundle has renamed it. */
  name?: string;
}

export type Locate = (line: number, column: number) => Origin | undefined;

/** The walker visits a node twice: as a kind, such as `Statement`, and then as its type. */
type Visit = [node: AnyNode, parent: AnyNode, kind?: string];

/** Any year from 2022 on turns on every kind of scope. */
const SYNTAX_YEAR = 2022;

/** It is lockcheck's or the generator's, and no part of the game. */
export const isForeign = (origin?: Origin) =>
  origin !== undefined && (origin.author === 'none' || GENERATOR_FILE.test(origin.file));

export class Script extends ScriptEdits {
  readonly program: Program;
  /** Each comes before those in it. */
  readonly nodes: AnyNode[] = [];
  /** Of the statements that are not foreign. */
  readonly scopes: ScopeManager;
  /** The nodes of those statements. */
  private readonly byType: Record<string, AnyNode[]> = {};

  constructor(
    text: string,
    sourceType: 'module' | 'script',
    private readonly locate: Locate = () => undefined,
  ) {
    super(text);
    this.program = this.parseAs(sourceType);
    const body = new Set(this.program.body.filter(({ start }) => !isForeign(this.originAt(start))));
    const options = { ecmaVersion: SYNTAX_YEAR, sourceType, ignoreEval: true };
    this.scopes = analyze({ ...this.program, body: [...body] } as never, options);
    for (const { variables } of this.scopes.scopes) {
      for (const variable of variables) {
        for (const { identifier } of variable.references)
          (identifier as AnyNode).variable = variable;
        for (const identifier of variable.identifiers) (identifier as AnyNode).variable = variable;
      }
    }
    for (const statement of this.program.body) this.walk(statement, body.has(statement));
  }

  /** The nodes of these types, one type after the other, in the statements that are not foreign. */
  all<Type extends AnyNode['type']>(...types: Type[]) {
    const lists = types.map((type) => this.byType[type] ?? []);
    return ([] as AnyNode[]).concat(...lists) as (AnyNode & { type: Type })[];
  }

  originAt(offset: number): Origin | undefined {
    const { line, column } = this.positionOf(offset);
    return this.locate(line, column);
  }

  /** The scripts that a bundle runs by `runInThisContext(text, { filename })`, since they are not strict. */
  carried(): { text: string; file: string; offset: number }[] {
    return this.all('CallExpression').flatMap((call) => {
      const [code, options] = call.arguments;
      if (calledName(call) !== 'runInThisContext' || options?.type !== 'ObjectExpression')
        return [];
      const [text, file] = [
        // An edited text stands before `??`.
        code.type === 'LogicalExpression' ? code.left : code,
        Reflect.get(options.properties[0] ?? {}, 'value'),
      ].map((node) => (node?.quasis?.length === 1 ? node.quasis[0].value.cooked : node?.value));
      const isWritten = typeof text === 'string' && typeof file === 'string';
      return isWritten ? { text, file, offset: code.start } : [];
    });
  }

  /** Without recursion, since generated code can have thousands of terms or `else if`s in a row. */
  private walk(statement: AnyNode, isListed: boolean): void {
    const pending: Visit[] = [[statement, this.program]];
    const inner: Visit[] = [];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [node, parent, kind = node.type] = next;
      if (node !== parent) {
        // An engine compiles asm.js only in its exact form.
        if (isAsm(node)) continue;
        node.parent = parent;
        this.nodes.push(node);
        this.byType[node.type] ??= [];
        if (isListed) this.byType[node.type].push(node);
      }
      Reflect.get(base, kind)(node, node, (...visit: Visit) => inner.push(visit));
      while (inner.length > 0) pending.push(inner.pop() as Visit);
    }
  }

  private parseAs(sourceType: 'module' | 'script'): Program {
    try {
      // The analysis of scopes needs the ranges.
      return parse(this.text, { ecmaVersion: 'latest', sourceType, ranges: true });
    } catch (error) {
      const { message, pos } = error as SyntaxError & { pos?: number };
      const place = pos === undefined ? undefined : this.originAt(pos);
      const where = place ? `${place.file}:${place.line}:${place.column + 1}: ` : '';
      const cause = message.replace(/ \(\d+:\d+\)$/, '');
      throw new InputError(`Cannot load the subject: ${where}${cause}`);
    }
  }
}
