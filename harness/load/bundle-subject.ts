import { mkdtemp, realpath, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { type BuildFailure, build, type Loader, type Message } from 'esbuild';
import { POWER_HOOK } from '../differences/power-hook.js';
import { InputError } from '../plumbing/input-error.js';
import { sourceListOf } from './digest-sources.js';
import { fileIdentity, REQUIRE_IMPORT, requireFor } from './file-identity.js';
import { instrumentBundle } from './instrument-bundle.js';
import { resolveImports } from './resolve-imports.js';
import { sloppyModules } from './sloppy-modules.js';

const ERRORS_SHOWN_MAX = 5;
/** What a game made for a web bundler imports beside its rules. */
const ASSET_LOADERS = Object.fromEntries(
  [
    'css scss sass less styl',
    'png jpg jpeg gif webp avif bmp ico svg',
    'mp3 ogg opus wav m4a aac flac mp4 webm',
    'woff woff2 ttf otf eot',
  ]
    .flatMap((kind) => kind.split(' '))
    .map((extension): [string, Loader] => [`.${extension}`, 'empty']),
);

/** TypeScript compiled to CommonJS has its default export one level down. */
function entryFor(path: string): string {
  const specifier = JSON.stringify(path);
  return `import * as subject from ${specifier};
export * from ${specifier};
const found = Reflect.get(subject, 'default');
export default found?.__esModule ? found.default : found;`;
}

/** esbuild lowers `**` to a helper. The new one is on one line too, so the source map holds. */
function redirectPower(code: string): string {
  return code.replace(
    /^var (__pow\d*) = Math\.pow;$/m,
    `var $1 = globalThis[Symbol.for('${POWER_HOOK}')] ?? ((base, exponent) => base ** exponent);`,
  );
}

/** A function that is rebuilt from its own text, as for a worker, looks for the helpers globally. */
function exposeHelpers(code: string): string {
  return code.replace(/^var (__(?:pow|name)\d*) = /gm, 'var $1 = globalThis.$1 = ');
}

function describe({ location, text }: Message, folder: string): string {
  if (!location) return text;
  return `${resolve(folder, location.file)}:${location.line}:${location.column + 1}: ${text}`;
}

async function findModule(modulePath: string): Promise<string> {
  const found = await stat(modulePath).catch(() => undefined);
  if (found?.isFile()) return realpath(modulePath);
  const cause = found ? 'it is a folder, not a module' : 'there is no such file';
  throw new InputError(`Cannot load the subject ${modulePath}: ${cause}.`);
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
): Promise<string> {
  const path = await findModule(modulePath);
  const home = dirname(path);
  const outfile = join(await realpath(await mkdtemp(join(folder, 'subject-'))), 'subject.mjs');
  const { outputFiles, metafile } = await build({
    stdin: { contents: entryFor(path), resolveDir: home },
    absWorkingDir: home,
    outfile,
    write: false,
    metafile: true,
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20.19',
    supported: { 'exponent-operator': false },
    // As under Node: no "module" builds, no renaming, and every import runs.
    conditions: [],
    keepNames: true,
    ignoreAnnotations: true,
    loader: ASSET_LOADERS,
    sourcemap: 'external',
    sourcesContent: false,
    banner: { js: `${REQUIRE_IMPORT} const require = ${requireFor(path)};` },
    plugins: [resolveImports(aliases), sloppyModules, fileIdentity],
    logLevel: 'silent',
  }).catch((failure: Partial<BuildFailure>) => {
    if (!failure.errors) throw failure;
    const causes = failure.errors.slice(0, ERRORS_SHOWN_MAX).map((error) => describe(error, home));
    throw new InputError(`Cannot load the subject ${modulePath}:\n  ${causes.join('\n  ')}`);
  });
  for (const file of outputFiles) {
    const isCode = file.path === outfile;
    await writeFile(file.path, isCode ? exposeHelpers(redirectPower(file.text)) : file.contents);
  }
  await instrumentBundle(outfile, path);
  const sources = Object.keys(metafile.inputs).map((input) => resolve(home, input));
  await writeFile(sourceListOf(outfile), JSON.stringify(sources));
  return outfile;
}
