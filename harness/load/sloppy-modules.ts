// All code in an ES module is strict, which breaks older CommonJS: an undeclared loop variable is
// enough. So the bundle carries such a file as text, and compiles it as Node would.
import { dirname } from 'node:path';
import { compile, redirectPower, WITHOUT_POWER } from './compile.js';
import { namesFitting } from './computed-imports.js';
import { type FileIdentity, IDENTITY, LOAD, requireFor } from './file-identity.js';
import type { Project } from './project.js';
import { HOLE, type Syntax, syntaxOf } from './syntax.js';

/** Spares the parsing of what is plainly an ES module. */
const MODULE = /^(import\s+[\w{*"']|export[\s{*])|[;}]export\{/m;
const STRICT_ALREADY = /^(\s|\/\/[^\n]*\n|\/\*([^*]|\*(?!\/))*\*\/)*?['"]use strict['"]/;

/** Undefined unless the file is CommonJS that is not strict. */
export function sloppySyntax(path: string, source: string): Syntax | undefined {
  if (!/\.c?js$/.test(path) || MODULE.test(source) || STRICT_ALREADY.test(source)) return undefined;
  return syntaxOf(source, 'commonjs');
}

/** A CommonJS module for the bundle, which runs the file; and the source map of its text, if that needs one. */
export async function sloppyModule(identity: FileIdentity, syntax: Syntax, project: Project) {
  const { path, source } = identity;
  let code = identity.redirectImports(
    source.replace(/^\ufeff?#!/, (mark) => '//'.padEnd(mark.length)),
    syntax,
  );
  let map: string | undefined;
  const define = project.defines;
  const usesDefine = Object.keys(define).some((name) => code.includes(name));
  if (syntax.hasPower || usesDefine || code.includes('//# sourceMappingURL=')) {
    // A strict tsconfig would add "use strict".
    const options = { supported: WITHOUT_POWER, define, tsconfigRaw: '{}' };
    ({ code, map } = await compile(path, code, 'js', { ...options, sourcemap: 'external' }));
    code = redirectPower(code);
  }
  const load = syntax.imports.length > 0 ? `require('${IDENTITY}').load` : 'undefined';
  const quote = JSON.stringify;
  // On the file's first line, since Bun miscounts the lines of `compileFunction`.
  const wrapped = `(function (exports, require, module, __filename, __dirname, ${LOAD}) {${code}\n})`;
  const bundled = [...syntax.requires]
    .flatMap((text) =>
      text.includes(HOLE) ? [...namesFitting(text, path, project)] : [[text, text]],
    )
    .map(([name, file]) => `if (name === ${quote(name)}) return require(${quote(file)});`);
  // Inside `try`, a missing module fails when it is required, as under Node, not at bundling.
  const contents = `const own = ${requireFor(path)};
own('node:vm').runInThisContext(${quote(wrapped)}, { filename: ${quote(path)} }).call(exports, exports, Object.assign((name) => {
  try { ${bundled.join('\n')} } catch (error) { throw error; }
  return own(name);
}, own), module, ${quote(path)}, ${quote(dirname(path))}, ${load});`;
  return { contents, map };
}
