// Tells which variable each name in a script stands for.
import { type AnyNode, type Program, parse } from 'acorn';
import { analyze, type ScopeManager, type Variable } from 'eslint-scope';

export type { Variable };

/** The analysis of scopes needs the ranges. */
export const parseScript = (text: string, sourceType: 'module' | 'script'): Program =>
  parse(text, { ecmaVersion: 'latest', sourceType, ranges: true });

/** Any year from 2022 on turns on every kind of scope. */
const SYNTAX_YEAR = 2022;

export class Scopes {
  private readonly manager: ScopeManager;
  private readonly byName = new Map<unknown, Variable>();

  constructor(readonly program: Program) {
    const options = { ecmaVersion: SYNTAX_YEAR, sourceType: program.sourceType, ignoreEval: true };
    this.manager = analyze(program as never, options);
    for (const variable of this.manager.scopes.flatMap(({ variables }) => variables)) {
      for (const { identifier } of variable.references) this.byName.set(identifier, variable);
      for (const identifier of variable.identifiers) this.byName.set(identifier, variable);
    }
  }

  /** Undefined for a global, and for what is no name. */
  variableOf(node?: AnyNode): Variable | undefined {
    return this.byName.get(node);
  }

  /** The variables in one pattern of a declaration, or in one parameter of a function. */
  declaredIn(owner: AnyNode, pattern?: AnyNode): Variable[] {
    const isInPattern = ({ start }: AnyNode) =>
      pattern && pattern.start <= start && start < pattern.end;
    const variables = this.manager.getDeclaredVariables(owner as never);
    return variables.filter(({ identifiers }) => (identifiers as AnyNode[]).some(isInPattern));
  }

  /** The variables that a function or the script declares for the whole of its body. */
  declaredBy(node: AnyNode): Variable[] {
    const variables = this.manager.acquire(node as never, true)?.variables ?? [];
    return variables.filter(({ defs: [first] }) => first && first.type !== 'ImportBinding');
  }
}
