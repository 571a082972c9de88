// All code in an ES module is strict, which breaks older CommonJS: an undeclared loop variable is
// enough. So the bundle carries such a file as text, and compiles it as Node would.
import { dirname } from 'node:path';
import { HOLE, namesFitting } from './computed-imports.js';
import { requireFor } from './file-identity.js';
import type { Project } from './project.js';
import { LOAD, parseAs, type Syntax, syntaxOf } from './syntax.js';

/** Spares the parsing of what is plainly an ES module. */
const MODULE = /^(import\s+[\w{*"']|export[\s{*])|[;}]export\{/m;
const STRICT_ALREADY = /^(\s|\/\/[^\n]*\n|\/\*([^*]|\*(?!\/))*\*\/)*?['"]use strict['"]/;

/** Undefined unless the file is CommonJS that is not strict. */
export function sloppySyntax(path: string, source: string): Syntax | undefined {
  if (!/\.c?js$/.test(path) || MODULE.test(source) || STRICT_ALREADY.test(source)) return undefined;
  const program = parseAs('commonjs', source);
  return program && syntaxOf(program, source);
}

interface SloppyFile {
  path: string;
  /** Its code, which calls `LOAD` for `import`. */
  code: string;
  requires: string[];
  /** Code for `LOAD`. */
  load: string;
}

/** A CommonJS module for the bundle, which runs the file. */
export function sloppyModule({ path, code, requires, load }: SloppyFile, project: Project): string {
  const quote = JSON.stringify;
  // On the file's first line, since Bun miscounts the lines of `compileFunction`.
  const wrapped = `(function (exports, require, module, __filename, __dirname, ${LOAD}) {${code}\n})`;
  const bundled = [...new Set(requires)]
    .flatMap((text) =>
      text.includes(HOLE) ? [...namesFitting(text, path, project)] : [[text, text]],
    )
    .map(([name, file]) => `if (name === ${quote(name)}) return require(${quote(file)});`);
  // Inside `try`, a missing module fails when it is required, as under Node, not at bundling.
  return `const own = ${requireFor(path)};
own('node:vm').runInThisContext(${quote(wrapped)}, { filename: ${quote(path)} }).call(exports, exports, Object.assign((name) => {
  try { ${bundled.join('\n')} } catch (error) { throw error; }
  return own(name);
}, own), module, ${quote(path)}, ${quote(dirname(path))}, ${load});`;
}
