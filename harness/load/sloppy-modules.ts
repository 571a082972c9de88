import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { requireFor } from './file-identity.js';

const MODULE_OR_COMPILED = /^(import|export)[\s{*]|^\/\/# sourceMappingURL=/m;
const STRICT_ALREADY = /^(\s|\/\/[^\n]*\n|\/\*([^*]|\*(?!\/))*\*\/)*?['"]use strict['"]/;

/** The modules that a CommonJS file requires, unless it needs the bundler for more than those. */
async function plainRequires(path: string): Promise<string[] | undefined> {
  const result = await build({
    entryPoints: [path],
    write: false,
    bundle: true,
    external: ['*'],
    metafile: true,
    format: 'cjs',
    platform: 'node',
    supported: { 'exponent-operator': false },
    logLevel: 'silent',
    // The bundler itself reports the errors.
  }).catch(() => undefined);
  if (!result || result.outputFiles[0].text.includes('__pow(')) return undefined;
  const [{ format, imports }, ...others] = Object.values(result.metafile.inputs);
  const isPlain = imports.every(({ kind, path }) => kind === 'require-call' && !path.includes('*'));
  if (format === 'esm' || others.length > 0 || !isPlain) return undefined;
  return imports.map((required) => required.path);
}

function loaderFor(path: string, source: string, requires: string[]): string {
  const quote = JSON.stringify;
  // On the file's first line, since Bun miscounts the lines of `compileFunction`.
  const body = source.replace(/^\ufeff?#!/, '//');
  const wrapped = `(function (exports, require, module, __filename, __dirname) {${body}\n})`;
  const bundled = requires.map(
    (name) => `if (name === ${quote(name)}) return require(${quote(name)});`,
  );
  // Inside `try`, a missing module fails when it is required, as under Node, not at bundling.
  return `const own = ${requireFor(path)};
own('node:vm').runInThisContext(${quote(wrapped)}, { filename: ${quote(path)} }).call(exports, exports, Object.assign((name) => {
  try { ${bundled.join('\n')} } catch (error) { throw error; }
  return own(name);
}, own), module, ${quote(path)}, ${quote(dirname(path))});`;
}

/**
 * All code in an ES module is strict, which breaks older CommonJS: an undeclared loop variable is
 * enough. So the bundle carries such a file as text, and compiles it as Node would.
 */
export const sloppyModules: Plugin = {
  name: 'sloppy-modules',
  setup(bundler) {
    bundler.onLoad({ filter: /\.c?js$/, namespace: 'file' }, async ({ path }) => {
      const source = await readFile(path, 'utf8');
      if (MODULE_OR_COMPILED.test(source) || STRICT_ALREADY.test(source)) return undefined;
      const requires = await plainRequires(path);
      return requires && { contents: loaderFor(path, source, requires) };
    });
  },
};
