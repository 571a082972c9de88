import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parse } from 'dotenv';
import { expand } from 'dotenv-expand';
import { createPathsMatcher, getTsconfig, type TsConfigResult } from 'get-tsconfig';
import { resolve as resolveAsNode } from 'import-meta-resolve';
import { readText } from '../plumbing/files.js';
import { type Alias, readViteConfig, type ViteConfig } from './vite-config.js';

const CONFIG_EXTENSIONS = ['js', 'mjs', 'ts', 'cjs', 'mts', 'cts'];
const META_ENV = 'import.meta.env.';
/** A config stands in for these in a browser. A peer has the real ones. */
const NODE_GLOBALS = ['global', 'globalThis', 'process', 'process.env'];

/** The nearest folder with a `package.json` or a config of Vite's. */
function homeOf(start: string): string {
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, 'package.json')) || configIn(folder, 'vite')) return folder;
  }
  return start;
}

function configIn(folder: string, tool: string): string | undefined {
  return CONFIG_EXTENSIONS.map((end) => join(folder, `${tool}.config.${end}`)).find(existsSync);
}

function aliasesIn(config: ViteConfig): Alias[] {
  return [config.resolve?.alias ?? [], config.test?.alias ?? []].flatMap((alias) =>
    Array.isArray(alias)
      ? alias
      : Object.entries(alias).map(([find, replacement]) => ({ find, replacement })),
  );
}

function matches({ find }: Alias, name: string): boolean {
  if (typeof find !== 'string') return name.search(find) >= 0;
  return name === find || name.startsWith(find.endsWith('/') ? find : `${find}/`);
}

/** What the project around a subject sets for its modules, through Vite and TypeScript. */
export class Project {
  /** The files that these settings came from. */
  readonly sources: string[] = [];
  /** Why a config could not be run. That matters only to a subject which needs its settings. */
  configProblem: string | undefined;
  private config: ViteConfig = {};
  private aliases: Alias[] = [];
  private readonly defaultMode =
    process.env.NODE_ENV === 'production' ? 'production' : 'development';
  private readonly tsconfigs = new Map();
  private environment: Promise<object> | undefined;

  private constructor(private readonly home: string) {}

  /** @param scratch A folder for the bundled configs. */
  static async around(subjectPath: string, scratch: string): Promise<Project> {
    const project = new Project(homeOf(dirname(subjectPath)));
    for (const tool of ['vitest', 'vite']) {
      const path = configIn(project.home, tool);
      // Most configs of vitest are about tests alone, and running one takes a while.
      if (path && (tool === 'vite' || readFileSync(path, 'utf8').includes('alias'))) {
        await project.addConfig(path, join(scratch, `${tool}.config.mjs`));
      }
    }
    return project;
  }

  get root(): string {
    return resolve(this.home, this.config.root ?? '');
  }

  get publicFolder(): string {
    return resolve(this.root, this.config.publicDir || 'public');
  }

  get base(): string {
    const { base = '/' } = this.config;
    return base === '' || base.startsWith('.') ? '/' : base.replace(/\/?$/, '/');
  }

  get assetPatterns(): (string | RegExp)[] {
    return [this.config.assetsInclude ?? []].flat();
  }

  /** Global name → the code that replaces it. */
  get defines(): Record<string, string> {
    // Libraries read this wherever they run, and a browser has no `process`.
    const define = {
      'process.env.NODE_ENV': JSON.stringify(process.env.NODE_ENV),
      ...this.config.define,
    };
    return Object.fromEntries(
      Object.entries(define)
        .filter(([name]) => !NODE_GLOBALS.includes(name))
        .map(([name, code]) => [name, typeof code === 'string' ? code : `${JSON.stringify(code)}`]),
    );
  }

  /** `import.meta.env`, as code. */
  async envCode(): Promise<string> {
    this.environment ??= this.readEnvironment();
    const defined = Object.entries(this.defines)
      .filter(([name]) => name.startsWith(META_ENV))
      .map(([name, code]) => `${JSON.stringify(name.slice(META_ENV.length))}: ${code}`);
    return `{ ...${JSON.stringify(await this.environment)}, ${defined.join()} }`;
  }

  /** The files that say how a module's imports are found and compiled. */
  manifestsOf(path: string): string[] {
    const tsconfig = this.tsconfigOf(path)?.path ?? join(this.home, 'tsconfig.json');
    return [join(this.home, 'package.json'), resolve(tsconfig)];
  }

  tsconfigOf(path: string): TsConfigResult | undefined {
    try {
      return getTsconfig(dirname(path), 'tsconfig.json', this.tsconfigs) ?? undefined;
    } catch {
      // It extends a file that is not there, which esbuild lets pass too.
      return undefined;
    }
  }

  /** What Vite's aliases make of an import's name. */
  unalias(name: string): string {
    const alias = this.aliases.find((candidate) => matches(candidate, name));
    if (!alias) return name;
    const { find, replacement } = alias;
    return typeof find === 'string'
      ? replacement + name.slice(find.length)
      : name.replace(find, replacement);
  }

  /** The folder that the start of a pattern means, such as `./rules/`, `/src/` or `@/units/`. */
  folderOf(start: string, importer: string): string | undefined {
    const name = this.unalias(start);
    if (/^\.\.?\//.test(name)) return resolve(dirname(importer), name);
    if (isAbsolute(name)) {
      return name !== start && existsSync(name) ? resolve(name) : join(this.root, name, '.');
    }
    const tsconfig = this.tsconfigOf(importer);
    const mapped = tsconfig && createPathsMatcher(tsconfig)?.(`${name}any.js`).map(dirname);
    try {
      return (
        mapped?.find(existsSync) ??
        dirname(fileURLToPath(resolveAsNode(`${name}any.js`, pathToFileURL(importer).href)))
      );
    } catch {
      return undefined;
    }
  }

  private async addConfig(path: string, outfile: string): Promise<void> {
    this.sources.push(path);
    try {
      const config = await readViteConfig(path, this.defaultMode, outfile);
      this.config = { ...this.config, ...config };
      this.aliases = [...aliasesIn(config), ...this.aliases];
    } catch (error) {
      const { errors, message } = error as Error & { errors?: { text: string }[] };
      this.configProblem = `${path} could not be run, so its settings are missing: ${errors?.[0].text ?? message}`;
    }
  }

  private async readEnvironment(): Promise<object> {
    if (this.configProblem) throw new Error('import.meta.env needs the config of Vite.');
    const { mode = this.defaultMode, envDir = '', envPrefix = 'VITE_' } = this.config;
    const paths = ['.env', '.env.local', `.env.${mode}`, `.env.${mode}.local`]
      .flatMap((name) => (envDir === false ? [] : resolve(this.root, envDir, name)))
      // A folder of this name is Python's.
      .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
    this.sources.push(...paths);
    const parsed = Object.assign({}, ...(await Promise.all(paths.map(readText))).map(parse));
    expand({ parsed, processEnv: { ...process.env } as Record<string, string> });
    const exposed = Object.entries({ ...parsed, ...process.env }).filter(([name]) =>
      [envPrefix].flat().some((prefix) => name.startsWith(prefix)),
    );
    const PROD = this.defaultMode === 'production';
    const builtIn = { BASE_URL: this.base, MODE: mode, DEV: !PROD, PROD, SSR: false };
    return { ...Object.fromEntries(exposed), ...builtIn };
  }
}
