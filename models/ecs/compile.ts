/** Evaluates an expression in which the bindings' names are in scope. */
export function compile<Result>(source: string, bindings: Record<string, unknown>): Result {
  const body = `'use strict'; return ${source}`;
  return new Function(...Object.keys(bindings), body)(...Object.values(bindings)) as Result;
}
