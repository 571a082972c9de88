import { mkdtemp, realpath, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { type BuildOptions, build, type PartialMessage } from 'esbuild';
import { gamePackagesOf } from '../instrument/authors.js';
import { instrumentBundle } from '../instrument/instrument-bundle.js';
import { isFile, isFolder } from '../plumbing/files.js';
import { InputError } from '../plumbing/input-error.js';
import { assets } from './assets.js';
import { FOR_NODE, redirectPower, WITHOUT_POWER } from './compile.js';
import { sourceListOf } from './digest-sources.js';
import { bannerFor } from './file-identity.js';
import { Project } from './project.js';
import { quietly } from './quietly.js';
import { resolveImports } from './resolve-imports.js';
import { Scripts } from './scripts.js';

const ERRORS_SHOWN_MAX = 5;
/** TypeScript hands the metadata to `Reflect.metadata`, so without these it has no effect. */
const USES_METADATA = /\bdesign:(param|return)?type|\bget(Own)?Metadata\b|\bReflect\.metadata\b/;

/** Hears of the files that a bundle was made of or asked for, also where bundling fails. */
export type SourceListener = (paths: string[]) => void;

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

/** Bundles the entry, and again with what its computed imports may ask for, until that is all. */
async function bundleAll(entry: string, home: string, options: BuildOptions, scripts: Scripts) {
  const bundle = async (contents: string) => {
    const stdin = { contents, resolveDir: home };
    const built = await build({ ...options, stdin, write: false, metafile: true });
    // The entry point and the plugins' own modules are listed too, and are no files.
    const inputs = Object.keys(built.metafile.inputs).map((input) =>
      resolve(home, input.split('?')[0]),
    );
    return { ...built, files: [...new Set(inputs)].filter(isFile) };
  };
  let result = await bundle(entry);
  for (;;) {
    const added = scripts.foresee(result.files);
    if (added.size === 0) return result;
    result = await bundle(entry).catch(async () => {
      // A broken file that is never imported must not stop the run.
      for (const file of added)
        await bundle(`import(${JSON.stringify(file)});`).catch(() => scripts.leftToNode.add(file));
      return bundle(entry);
    });
  }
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
  if (!isFile(modulePath)) {
    onSources?.([resolve(modulePath)]);
    const cause = isFolder(modulePath) ? 'it is a folder, not a module' : 'there is no such file';
    throw new InputError(`Cannot load the subject ${modulePath}: ${cause}.`);
  }
  const path = await realpath(modulePath);
  const home = dirname(path);
  const outfile = join(await realpath(await mkdtemp(join(folder, 'subject-'))), 'subject.mjs');
  const project = new Project(path, join(dirname(outfile), 'vite'));
  const scripts = new Scripts(project);
  const refusal = (causes: string[]) =>
    new InputError(`Cannot load the subject ${modulePath}:\n  ${causes.join('\n  ')}`);
  const options: BuildOptions = {
    ...FOR_NODE,
    absWorkingDir: home,
    outfile,
    bundle: true,
    format: 'esm',
    supported: WITHOUT_POWER,
    // As under Node: no "module" builds, no renaming, and every import runs.
    conditions: project.tsconfigs.conditionsOf(path),
    keepNames: true,
    ignoreAnnotations: true,
    resolveExtensions: ['.tsx', '.ts', '.jsx', '.js', '.mts', '.mjs', '.json'],
    sourcemap: 'external',
    sourcesContent: false,
    banner: { js: bannerFor(path) },
    plugins: [assets(project), scripts.plugin, resolveImports(aliases, project)],
  };
  const bundle = async () => {
    if (project.usesVite) await project.startVite(`The project in ${project.home}`);
    const all = bundleAll(entryFor(path), home, { ...options, define: project.defines }, scripts);
    return all.finally(() => project.vite?.close());
  };
  // A config and its plugins print too.
  const bundling = project.usesVite ? quietly(bundle) : bundle();
  const { outputFiles, metafile, files } = await bundling
    .finally(() => onSources?.([path, ...project.asked, ...project.sources]))
    .catch((failure) => {
      const errors: PartialMessage[] = failure.errors ?? [{ text: failure.message }];
      throw refusal(errors.slice(0, ERRORS_SHOWN_MAX).map((error) => describe(error, home)));
    });
  const [map, code] = outputFiles.map(({ text }) => text);
  const [lacking] = project.lackingMetadata.sort();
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
