import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { resolve as resolveAsNode } from 'import-meta-resolve';
import { isLockchecks } from '../instrument/authors.js';
import { foldersAbove, textIfAny } from '../plumbing/files.js';
import { LOCKCHECK } from '../plumbing/own-files.js';
import { Tsconfigs } from './tsconfigs.js';
import { ViteServer } from './vite-server.js';

const CONFIG_EXTENSIONS = ['js', 'mjs', 'ts', 'cjs', 'mts', 'cts'];
export const DEPENDENCY_FILE = /[\\/]node_modules[\\/]/;

/** The nearest folder with a `package.json` or a config of Vite's. */
function homeOf(file: string): string {
  const isHome = (folder: string) =>
    existsSync(join(folder, 'package.json')) || configIn(folder, 'vite');
  return foldersAbove(file).slice(0, -1).find(isHome) ?? dirname(file);
}

function configIn(folder: string, tool: string): string | undefined {
  return CONFIG_EXTENSIONS.map((end) => join(folder, `${tool}.config.${end}`)).find(existsSync);
}

/** What Node would import for the name, in that file. */
export function urlOf(name: string, from: string): string | undefined {
  try {
    return resolveAsNode(name, pathToFileURL(from).href);
  } catch {
    return undefined;
  }
}

/** What the project around a subject sets for its modules, through Vite and TypeScript. */
export class Project {
  /** The files that these settings come from, or would if they were there. */
  readonly sources = new Set<string>();
  /** The files that were loaded or asked for. A bundle that fails has no list of its inputs. */
  readonly asked = new Set<string>();
  /** The files whose decorator metadata could not be emitted. */
  readonly lackingMetadata: string[] = [];
  readonly tsconfigs = new Tsconfigs(this.sources);
  readonly home: string;
  /** Whether Vite builds all of it. In any other project, it builds only what nothing else can. */
  readonly usesVite: boolean;
  /** Once it has started. */
  vite: ViteServer | undefined;
  private starting: Promise<ViteServer> | undefined;
  private readonly configFiles: string[];

  /** @param scratch A folder for Vite's cache. */
  constructor(
    private readonly subjectPath: string,
    private readonly scratch: string,
  ) {
    this.home = homeOf(subjectPath);
    const manifest = join(this.home, 'package.json');
    const forTests = configIn(this.home, 'vitest');
    this.configFiles = [
      // Most configs of vitest are about tests alone, and starting Vite takes a while.
      forTests && /\b(alias|plugins|conditions|tsconfigPaths)\b/.test(textIfAny(forTests))
        ? forTests
        : [],
      configIn(this.home, 'vite') ?? [],
    ].flat();
    // lockcheck's own package names Vite, for its tests.
    const namesVite =
      this.home !== homeOf(join(LOCKCHECK, 'harness')) && /"vite"\s*:/.test(textIfAny(manifest));
    this.usesVite = this.configFiles.length > 0 || namesVite;
    for (const path of [manifest, join(this.home, 'tsconfig.json'), ...this.configFiles]) {
      this.sources.add(path);
    }
  }

  /** Global name → the code that replaces it. */
  get defines(): Record<string, string> {
    if (this.usesVite && this.vite) return this.vite.defines;
    // Libraries read this wherever they run, and a browser has no `process`.
    return { 'process.env.NODE_ENV': `${JSON.stringify(process.env.NODE_ENV)}` };
  }

  /** Whether the project's Vite compiles this file, whatever is in it. */
  isVites(file: string): boolean {
    return this.usesVite && !DEPENDENCY_FILE.test(file) && !isLockchecks(file);
  }

  /** @param need What it is needed for, in an error. */
  startVite(need: string): Promise<ViteServer> {
    if (this.starting) return this.starting;
    const { subjectPath, home, configFiles, scratch, sources } = this;
    // A strict package manager shows vitest's Vite to vitest alone.
    const vitest = fileURLToPath(urlOf('vitest', subjectPath) ?? import.meta.url);
    const [library] = [subjectPath, vitest].flatMap((from) => urlOf('vite', from) ?? []);
    if (!library) throw new Error(`${need} needs Vite. Install it: npm install --save-dev vite`);
    this.starting = ViteServer.start({ library, home, configFiles, scratch, sources }).then(
      (vite) => (this.vite = vite),
      ({ message }) => {
        throw new Error(`Vite could not start with ${configFiles.at(-1) ?? home}: ${message}`);
      },
    );
    return this.starting;
  }

  /** The folder that the start of a pattern means, such as `./rules/`, `/src/` or `@/units/`. */
  folderOf(start: string, importer: string): string | undefined {
    const { resolve: { alias = [] } = {}, root = this.home } = this.vite?.config ?? {};
    const [name = start] = alias.flatMap(({ find, replacement }) => {
      const fits =
        typeof find === 'string' ? start.startsWith(`${find}/`) : start.search(find) >= 0;
      return fits ? start.replace(find, replacement) : [];
    });
    if (/^\.\.?\//.test(name)) return resolve(dirname(importer), name);
    if (isAbsolute(name)) {
      return name !== start && existsSync(name) ? resolve(name) : join(root, name, '.');
    }
    const any = `${name}any.js`;
    const url = urlOf(any, importer);
    const files = this.tsconfigs
      .pathsFor(any, importer)
      .concat(url?.startsWith('file:') ? fileURLToPath(url) : []);
    return files.map(dirname).find(existsSync);
  }
}
