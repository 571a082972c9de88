import { existsSync } from 'node:fs';
import { isAbsolute, join, normalize } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { OnResolveArgs, OnResolveResult, Plugin } from 'esbuild';
import { isLockchecks } from '../instrument/authors.js';
import { LOCKCHECK, ownFile } from '../plumbing/own-files.js';
import { DEPENDENCY_FILE, type Project } from './project.js';

const SUBJECT_API = ownFile('harness/contract/index');
/** The namespace of the modules that Vite's plugins make up. */
export const PLUGINS_OWN = 'vite';
/** Marks the plugin's own questions to esbuild, which it must not answer itself. */
const ASKED_HERE = Symbol('asked here');

/** What a module's loader is told, if esbuild did not find it, and so has no tsconfig for it. */
interface Found {
  /** Vite's name for it. */
  id?: string;
  isRequire?: boolean;
}

type Answer = OnResolveResult & { pluginData: Found };

async function askVite(request: OnResolveArgs, project: Project): Promise<Answer | undefined> {
  const { path: name, importer, namespace, kind, pluginData } = request;
  const isRequire = kind === 'require-call';
  const from = namespace === PLUGINS_OWN ? pluginData.id : importer;
  const id = await project.vite?.resolve(name, from, isRequire);
  if (id === undefined) return undefined;
  const [, file, suffix] = /^([^?]*)(.*)$/s.exec(id) as string[];
  if (isAbsolute(file) && existsSync(file)) {
    return { path: normalize(file), suffix, pluginData: { isRequire } };
  }
  // With a script's extension at its end, it would be taken for a file of the game.
  const path = id.replace('\0', '').replace(/\.[cm]?[jt]sx?$/, '');
  return { path, namespace: PLUGINS_OWN, pluginData: { id } };
}

/** Finds each import as the project's build does, and leaves to Node what cannot be bundled. */
export function resolveImports(aliases: Record<string, string>, project: Project): Plugin {
  const own = new Map(Object.entries({ lockcheck: SUBJECT_API, ...aliases }));
  return {
    name: 'resolve-imports',
    setup(bundler) {
      const resolve = ({ path, kind, importer, resolveDir }: OnResolveArgs) =>
        bundler.resolve(path, { kind, importer, resolveDir, pluginData: ASKED_HERE });

      async function askTsconfig(request: OnResolveArgs): Promise<Answer | undefined> {
        for (const path of project.tsconfigs.pathsFor(request.path, request.importer)) {
          if (path.endsWith('.d.ts')) continue;
          const found = await resolve({ ...request, path });
          if (found.path) return { path: found.path, suffix: found.suffix, pluginData: {} };
        }
        return undefined;
      }

      // Left outside, fast-check loads once a process, not once a module instance.
      bundler.onResolve({ filter: /^fast-check$/ }, async (request) => {
        if (request.pluginData === ASKED_HERE) return undefined;
        if (request.kind === 'require-call') return { path: 'fast-check', namespace: 'required' };
        const { path, errors } = await resolve({ ...request, resolveDir: LOCKCHECK });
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
        const { path, kind, importer, resolveDir } = request;
        if (path.startsWith('.')) project.asked.add(join(resolveDir, path.split('?')[0]));
        const isLazy = kind === 'require-call' || kind === 'dynamic-import';
        const isDependency = DEPENDENCY_FILE.test(importer);
        const hasVite = project.vite && !isLockchecks(importer);
        const hasOwnPaths =
          isAbsolute(importer) && !isDependency && project.tsconfigs.of(importer)?.isReferenced;
        if (!isLazy && !hasVite && !hasOwnPaths) return undefined;

        const plain = await resolve(request);
        if (plain.path.endsWith('.node')) return { path: plain.path, external: true };
        if (hasVite && (project.usesVite || !plain.path)) {
          const found = await askVite(request, project).catch((error) => {
            if (!isLazy) throw error;
          });
          // Only in a file that it finds itself does esbuild heed the package's `type`.
          const needsType = project.vite?.importsAsNode || DEPENDENCY_FILE.test(plain.path);
          const isSame = found?.path === plain.path && found.suffix === plain.suffix;
          if (found) return isSame && needsType && kind !== 'require-call' ? undefined : found;
        }
        const mapped = hasOwnPaths ? await askTsconfig(request) : undefined;
        // A library may name an optional package in a branch that never runs.
        const isOptional = isLazy && isDependency && !plain.path;
        return isOptional ? { path, external: true } : mapped;
      });
    },
  };
}
