import { existsSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { OnResolveArgs, Plugin } from 'esbuild';
import type { Project } from './project.js';

const HERE = fileURLToPath(import.meta.url);
// This file is .ts in a checkout and .js in the package, and so is that one.
const SUBJECT_API = join(dirname(HERE), '..', 'contract', `index${extname(HERE)}`);
export const DEPENDENCY_FILE = /[\\/]node_modules[\\/]/;
/** Marks the plugin's own questions to esbuild, which it must not answer itself. */
const ASKED_HERE = Symbol('asked here');

/** As in Vite, a name that starts with a slash is looked for in the project first. */
function rooted(name: string, { root, publicFolder }: Project): string {
  if (!name.startsWith('/')) return name;
  const [file] = name.split('?');
  if (existsSync(join(publicFolder, file))) return join(publicFolder, name);
  const isInRoot = existsSync(dirname(join(root, file))) && !existsSync(file);
  return isInRoot ? join(root, name) : name;
}

/**
 * Sends lockcheck's names to this installation and Vite's aliases to their files, and leaves to
 * Node what cannot be bundled.
 */
export function resolveImports(aliases: Record<string, string>, project: Project): Plugin {
  const own = new Map(Object.entries({ lockcheck: SUBJECT_API, ...aliases }));
  return {
    name: 'resolve-imports',
    setup(bundler) {
      const resolve = ({ path, kind, importer, resolveDir }: OnResolveArgs) =>
        bundler.resolve(path, { kind, importer, resolveDir, pluginData: ASKED_HERE });

      // Left outside, fast-check loads once a process, not once a module instance.
      bundler.onResolve({ filter: /^fast-check$/ }, async (request) => {
        if (request.pluginData === ASKED_HERE) return undefined;
        if (request.kind === 'require-call') return { path: 'fast-check', namespace: 'required' };
        const { path, errors } = await resolve({ ...request, resolveDir: dirname(HERE) });
        return errors.length > 0 ? { errors } : { path: pathToFileURL(path).href, external: true };
      });
      bundler.onLoad({ filter: /^/, namespace: 'required' }, () => ({
        // Version 5 has no default export of its own.
        contents: "export * from 'fast-check'; export * as default from 'fast-check';",
      }));

      bundler.onResolve({ filter: /^/ }, async (request) => {
        const alias = own.get(request.path);
        if (alias) return { path: alias };
        if (request.pluginData === ASKED_HERE) return undefined;
        const name = rooted(project.unalias(request.path), project);
        if (name !== request.path) return resolve({ ...request, path: name });
        const isLazy = request.kind === 'require-call' || request.kind === 'dynamic-import';
        if (!isLazy) return undefined;
        const { path, errors } = await resolve(request);
        if (path.endsWith('.node')) return { path, external: true };
        // A library may name an optional package in a branch that never runs.
        const isOptional = errors.length > 0 && DEPENDENCY_FILE.test(request.importer);
        return isOptional ? { path: request.path, external: true } : undefined;
      });
    },
  };
}
