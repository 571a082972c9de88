// Whose code each file of a bundle is.
import { dirname, join, resolve } from 'node:path';
import type { Metafile } from 'esbuild';
import { isWithin, textIfAny } from '../plumbing/files.js';
import { LOCKCHECK } from '../plumbing/own-files.js';

const [HARNESS, MODELS] = [join(LOCKCHECK, 'harness'), join(LOCKCHECK, 'models')];
const CODE_FILE = /\.([cm]?[jt]sx?|vue|svelte)$/;
/** A file that imports one of these describes a game to lockcheck. */
const DESCRIBES = /^(lockcheck|fast-check)(\/|$)/;
/** Such as `unit.hp -= 1`. Rules do this, and code that only passes calls on does not. */
const COMPUTES = /(\.\w+|\])\s*[-+*/%^]=/;

/** `game` is a package that holds the subject's rules. `none` is lockcheck's, or generated. */
export type Author = 'own' | 'game' | 'dependency' | 'none';

export interface Authors {
  subjectPath: string;
  gamePackages: string[];
}

export const isGame = (author?: Author) => author === 'own' || author === 'game';

const isModel = (file: string) => isWithin(MODELS, file);
/** No setting of a project applies to these. */
export const isLockchecks = (file: string) => isWithin(HARNESS, file) || isModel(file);

/** The installed package that a file is in, or its scope, since a team's packages share one. */
const packageOf = (file: string) => /.*[\\/]node_modules[\\/]([^\\/]+)/.exec(file)?.[1];

export function authorOf(file: string, { subjectPath, gamePackages }: Authors): Author {
  const home = dirname(subjectPath);
  // A file's identity module is named after it, and is generated.
  if (!CODE_FILE.test(file) || /[\\/]identity:/.test(file)) return 'none';
  if (isWithin(HARNESS, file) && !(isWithin(HARNESS, home) && isWithin(home, file))) return 'none';
  if (isModel(file)) return isModel(home) ? 'own' : 'dependency';
  const name = packageOf(file);
  if (name === undefined || name === packageOf(subjectPath)) return 'own';
  return gamePackages.includes(name) ? 'game' : 'dependency';
}

/**
 * A package's script without its source map, if that names files outside the package, as many do.
 * Nothing would tell whose those are, or where to find them.
 */
export function withoutStrayMap(path: string, source: string): string | undefined {
  const comment = /^\/\/# sourceMappingURL=(?!data:)(.+)/m.exec(source);
  if (!comment) return undefined;
  const mapPath = resolve(dirname(path), comment[1].trim());
  const [, names = ''] = /"sources":\s*\[(.*?)\]/s.exec(textIfAny(mapPath)) ?? [];
  const isStray = ([, name]: string[]) =>
    name.includes('://') || packageOf(resolve(dirname(mapPath), name)) !== packageOf(path);
  return [...names.matchAll(/"(.*?)"/g)].some(isStray) ? source.replace(comment[0], '') : undefined;
}

/** Where the project's own files only describe a game, the packages that they import are the game. */
export function gamePackagesOf(subjectPath: string, inputs: Metafile['inputs']): string[] {
  const authors: Authors = { subjectPath, gamePackages: [] };
  const pathOf = (input: string) => resolve(dirname(subjectPath), input);
  const own = Object.keys(inputs).filter((input) => authorOf(pathOf(input), authors) === 'own');
  const hasRules = (input: string) =>
    (pathOf(input) !== subjectPath &&
      !inputs[input].imports.some(({ original, path }) => DESCRIBES.test(original ?? path))) ||
    COMPUTES.test(textIfAny(pathOf(input)));
  if (own.some(hasRules)) return [];
  return own
    .flatMap((input) => inputs[input].imports)
    .filter(({ external }) => !external)
    .flatMap(({ path }) => packageOf(pathOf(path)) ?? []);
}
