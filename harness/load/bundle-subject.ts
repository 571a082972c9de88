import { statSync } from 'node:fs';
import { mkdtemp, realpath, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { type BuildOptions, build, type PartialMessage, type Plugin } from 'esbuild';
import { gamePackagesOf } from '../instrument/authors.js';
import { instrumentBundle } from '../instrument/instrument-bundle.js';
import { InputError } from '../plumbing/input-error.js';
import { assets } from './assets.js';
import { USES_METADATA } from './decorator-metadata.js';
import { sourceListOf } from './digest-sources.js';
import { REQUIRE_IMPORT, requireFor } from './file-identity.js';
import { redirectPower } from './power.js';
import { Project } from './project.js';
import { quietly } from './quietly.js';
import { resolveImports } from './resolve-imports.js';
import { Scripts } from './scripts.js';

const ERRORS_SHOWN_MAX = 5;

const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile();

/** Hears of the files that a bundle was made of or asked for, also where bundling fails. */
export type SourceListener = (paths: string[]) => void;

/** A bundle that fails has no list of its inputs, so they are noted on the way. */
function noteFiles(paths: Set<string>): Plugin {
  return {
    name: 'note-files',
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
        paths.add(resolve(resolveDir, path.split('?')[0]));
        return undefined;
      });
      bundler.onLoad({ filter: /^/, namespace: 'file' }, ({ path }) => void paths.add(path));
    },
  };
}

/** TypeScript compiled to CommonJS has its default export one level down. */
function entryFor(path: string): string {
  const specifier = JSON.stringify(path);
  return `import * as subject from ${specifier};
export * from ${specifier};
const found = Reflect.get(subject, 'default');
export default found?.__esModule ? found.default : found;`;
}

/** A function that is rebuilt from its own text, as for a worker, looks for the helpers globally. */
function exposeHelpers(code: string): string {
  return code.replace(/^var (__(?:pow|name)\d*) = /gm, 'var $1 = globalThis.$1 = ');
}

function describe({ location, text = '' }: PartialMessage, folder: string): string {
  const { file, line, column = 0 } = location ?? {};
  const place = file ? `${resolve(folder, file)}:${line}:${column + 1}: ` : '';
  return place + stripVTControlCharacters(text).trim();
}

async function findModule(modulePath: string): Promise<string> {
  const found = await stat(modulePath).catch(() => undefined);
  if (found?.isFile()) return realpath(modulePath);
  const cause = found ? 'it is a folder, not a module' : 'there is no such file';
  throw new InputError(`Cannot load the subject ${modulePath}: ${cause}.`);
}

/** Bundles the entry, and again with what its computed imports may ask for, until that is all. */
async function bundleAll(entry: string, home: string, options: BuildOptions, scripts: Scripts) {
  const bundle = async (contents: string) => {
    const stdin = { contents, resolveDir: home };
    const { outputFiles, metafile } = await build({
      ...options,
      stdin,
      write: false,
      metafile: true,
    });
    // The entry point and the plugins' own modules are listed too, and are no files.
    const inputs = Object.keys(metafile.inputs).map((input) => resolve(home, input.split('?')[0]));
    return { outputFiles, metafile, files: [...new Set(inputs)].filter(isFile) };
  };
  let result = await bundle(entry);
  for (let added = scripts.foresee(result.files); added.length > 0; ) {
    result = await bundle(entry).catch(async () => {
      // A broken file that is never imported must not stop the run.
      for (const file of added) {
        await bundle(`import(${JSON.stringify(file)});`).catch(() => scripts.forget(file));
      }
      return bundle(entry);
    });
    added = scripts.foresee(result.files);
  }
  return result;
}

/**
 * Writes the subject and all that it imports as one ES module under `folder`, with a source map
 * beside it, and returns its path. Importing it under a new query gives a new module instance.
 *
 * @param aliases Import name → file, for this installation's further entry points.
 */
export async function bundleSubject(
  modulePath: string,
  folder: string,
  aliases: Record<string, string> = {},
  onSources?: SourceListener,
): Promise<string> {
  const path = await findModule(modulePath).catch((error) => {
    onSources?.([resolve(modulePath)]);
    throw error;
  });
  const home = dirname(path);
  const outfile = join(await realpath(await mkdtemp(join(folder, 'subject-'))), 'subject.mjs');
  const project = new Project(path, join(dirname(outfile), 'vite'));
  const scripts = new Scripts(project);
  const noted = new Set([path]);
  const refusal = (causes: string[]) =>
    new InputError(`Cannot load the subject ${modulePath}:\n  ${causes.join('\n  ')}`);
  const options: BuildOptions = {
    absWorkingDir: home,
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20.19',
    supported: { 'exponent-operator': false },
    // As under Node: no "module" builds, no renaming, and every import runs.
    conditions: project.tsconfigs.conditionsOf(path),
    keepNames: true,
    ignoreAnnotations: true,
    resolveExtensions: ['.tsx', '.ts', '.jsx', '.js', '.mts', '.mjs', '.json'],
    sourcemap: 'external',
    sourcesContent: false,
    banner: { js: `${REQUIRE_IMPORT} const require = ${requireFor(path)};` },
    plugins: [
      ...(onSources ? [noteFiles(noted)] : []),
      assets(project),
      scripts.plugin,
      resolveImports(aliases, project),
    ],
    logLevel: 'silent',
  };
  const bundle = async () => {
    if (project.usesVite) await project.startVite(`The project in ${project.home}`);
    const all = bundleAll(entryFor(path), home, { ...options, define: project.defines }, scripts);
    return all.finally(() => project.vite?.close());
  };
  // A config and its plugins print too.
  const bundling = project.usesVite ? quietly(bundle) : bundle();
  const { outputFiles, metafile, files } = await bundling.catch((failure) => {
    onSources?.([...noted, ...project.sources]);
    const errors: PartialMessage[] = failure.errors ?? [{ text: failure.message }];
    throw refusal(errors.slice(0, ERRORS_SHOWN_MAX).map((error) => describe(error, home)));
  });
  onSources?.([...noted, ...files, ...project.sources]);
  const [map, code] = outputFiles.map(({ text }) => text);
  const [lacking] = scripts.lackingMetadata.sort();
  if (lacking && USES_METADATA.test(code)) {
    throw refusal([
      `${lacking}: its tsconfig asks for decorator metadata (emitDecoratorMetadata), which only TypeScript can emit.`,
      'Install typescript 5 or 6 in the project (beside version 7: @typescript/typescript6), or import the JavaScript that your build makes.',
    ]);
  }
  await writeFile(outfile, exposeHelpers(redirectPower(code)));
  await writeFile(`${outfile}.map`, map);
  await instrumentBundle(outfile, path, gamePackagesOf(path, metafile.inputs), scripts.maps);
  const sources = [...files, ...project.sources].filter(isFile);
  await writeFile(sourceListOf(outfile), JSON.stringify(sources));
  return outfile;
}
