// What a computed `import()` may ask for is bundled too, so that it shares the subject's modules,
// is new in each module instance, and has its `**` rewritten. Node loads whatever is not foreseen.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { escapePath, globSync } from 'tinyglobby';
import type { Project } from './project.js';
import { HOLE } from './syntax.js';

export const MODULE_EXTENSION = /\.([cm]?[jt]sx?|json)$/;
const QUOTED_MODULE =
  /(?<!\b(?:from|import)\s*\(?|\brequire\()["'`]([^"'`\n*$]+\.[cm]?[jt]sx?)["'`]/g;
const NEVER_IMPORTED = ['**/node_modules/**', '**/*.{d,test,spec}.*'];

/** Each name that fits the text, and finds a file → that file, with the text's query. */
export function namesFitting(
  text: string,
  importer: string,
  project: Project,
): Map<string, string> {
  const [, start, rest, query] = /^((?:[^\0?]*\/)?)([^?]*)(.*)$/s.exec(text) as string[];
  const folder = start && project.folderOf(start, importer);
  if (!folder) return new Map();
  const hasExtension = /\.\w+$/.test(rest);
  const glob = rest
    .split(/\0+/)
    .map(escapePath)
    .join('*')
    .replace(/^\*/, '**/*')
    // TypeScript's files are imported by the names that they have once compiled.
    .replace(/\.([cm]?)jsx?$/, '.$1{js,ts,jsx,tsx}');
  const files = globSync(hasExtension ? glob : [glob, `${glob}.*`, `${glob}/index.*`], {
    cwd: folder,
    expandDirectories: false,
    ignore: NEVER_IMPORTED,
  }).filter((file) => hasExtension || MODULE_EXTENSION.test(file));
  // The later spellings win, as they do in a plain import.
  const spellings = [
    (file: string) => file.replace(/\/index\.\w+$/, ''),
    (file: string) => file.replace(MODULE_EXTENSION, ''),
    (file: string) => file.replace(/\.([cm]?)[jt]sx?$/, '.$1js'),
    (file: string) => file,
  ];
  return new Map(
    spellings.flatMap((spell) =>
      files.sort().map((file) => [start + spell(file) + query, join(folder, file) + query]),
    ),
  );
}

/** What one file shows of the names that it computes. */
export interface ComputedImports {
  /** The arguments of its `import()` calls. */
  names: string[];
  /** Every other text in it. */
  texts: string[];
  /** The URLs that it resolves with `import.meta.resolve`. */
  urls: string[];
}

const startsKnown = (text: string) => /^[^\0]*\//.test(text);
const asRelative = (text: string) => (/^(\.\.?\/|[@#~])/.test(text) ? text : `./${text}`);

/** A text may be a module's name, a pattern of names, or a folder of modules. */
function patternsIn(text: string): string[] {
  if (!/^(\.\.?\/)*([\w@#~]|(?<=\/)\0)[^\n:]*$/.test(text)) return [];
  if (text.includes(HOLE)) return startsKnown(text) ? [asRelative(text)] : [];
  if (MODULE_EXTENSION.test(text)) return [asRelative(text)];
  const folder = asRelative(text).replace(/\/?$/, `/${HOLE}`);
  return text.startsWith('.') ? [text, folder] : [folder];
}

/**
 * Name or URL → file, for all that the file's computed imports are likely to ask for. Where a name
 * is wholly computed, that is what the file's texts name, and the modules that other files name.
 */
export function foreseenModules(
  importer: string,
  { names, texts, urls }: ComputedImports,
  otherFiles: readonly string[],
  project: Project,
): Map<string, string> {
  const searches = names.filter(startsKnown).map((name) => [name, importer]);
  const modules = new Map<string, string>();
  if (!names.every(startsKnown)) {
    for (const text of texts.flatMap(patternsIn)) searches.push([text, importer]);
    for (const file of otherFiles) {
      for (const [, name] of readFileSync(file, 'utf8').matchAll(QUOTED_MODULE)) {
        searches.push([asRelative(name), importer]);
        if (dirname(file) !== dirname(importer)) searches.push([asRelative(name), file]);
      }
    }
    for (const url of urls) if (url.startsWith('file:')) modules.set(url, fileURLToPath(url));
  }
  for (const [text, from] of searches) {
    const isDirect = names.includes(text);
    for (const [name, file] of namesFitting(text, from, project)) {
      if (!isDirect && !MODULE_EXTENSION.test(file) && !file.includes('?')) continue;
      modules.set(name.startsWith('.') ? new URL(name, pathToFileURL(from)).href : name, file);
    }
  }
  return modules;
}
