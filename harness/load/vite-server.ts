// The project's own Vite resolves and compiles its modules, as its development server would for a
// browser. Nothing listens, and esbuild joins the modules, as it does for any other project.
import { readFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Vite from 'vite';

/** These point a module at a running server, and the bundle has its own way for each. */
const SERVER_ONLY = /^vite:(import-analysis|dynamic-import-vars|(asset|worker)-import-meta-url)$/;
/** Vite's stand-ins for Node's modules and for optional packages, which a peer may really have. */
const STAND_IN = /^__vite-/;

/** The oldest that lockcheck has been tried with. */
const OLDEST_VERSION = 4;

const majorOf = (vite: typeof Vite) => Number.parseInt(vite.version, 10);

interface ViteSetup {
  /** The URL of the `vite` package. */
  library: string;
  home: string;
  /** The settings of a later one win. */
  configFiles: string[];
  /** A folder for Vite's cache. */
  scratch: string;
  /** Gets each file that the settings or a plugin depend on. */
  sources: Set<string>;
}

function withoutServer({ sources }: ViteSetup): Vite.Plugin {
  return {
    name: 'lockcheck',
    enforce: 'post',
    configResolved(config) {
      const plugins = config.plugins as Vite.Plugin[];
      plugins.splice(0, Infinity, ...plugins.filter(({ name }) => !SERVER_ONLY.test(name)));
      // Libraries are bundled from their own files, so that a report can name them.
      Object.assign(config.optimizeDeps, { noDiscovery: true, include: [] });
      const { envDir, mode } = config;
      for (const end of ['', '.local', `.${mode}`, `.${mode}.local`]) {
        if (envDir) sources.add(resolve(envDir, `.env${end}`));
      }
    },
    buildEnd() {
      // Every version has this method of Rollup's, although the types of the latest lack it.
      const context = this as unknown as { getWatchFiles(): string[] };
      for (const file of context.getWatchFiles()) sources.add(resolve(file));
    },
  };
}

async function settingsOf(vite: typeof Vite, setup: ViteSetup): Promise<Vite.InlineConfig> {
  const isProduction = process.env.NODE_ENV === 'production';
  const mode = isProduction ? 'production' : 'development';
  const context = { command: isProduction ? 'build' : 'serve', mode, isSsrBuild: false } as const;
  let config: Vite.UserConfig = {};
  for (const file of setup.configFiles) {
    const loaded = await vite.loadConfigFromFile(context, file, setup.home, 'silent');
    for (const path of loaded?.dependencies ?? []) setup.sources.add(resolve(path));
    const own: Vite.UserConfig & { test?: { alias?: Vite.AliasOptions } } = loaded?.config ?? {};
    const alias = vite.mergeAlias(config.resolve?.alias, own.test?.alias);
    const resolving = vite.mergeConfig({ resolve: { alias } }, { resolve: own.resolve });
    config = { ...config, ...own, ...resolving };
  }
  return {
    mode,
    ...config,
    configFile: false,
    root: resolve(setup.home, config.root ?? ''),
    cacheDir: setup.scratch,
    logLevel: 'silent',
    server: { middlewareMode: true, hmr: false, ws: false, watch: null },
    plugins: [config.plugins, withoutServer(setup)],
  };
}

export class ViteServer {
  private constructor(
    private readonly vite: typeof Vite,
    private readonly server: Vite.ViteDevServer,
    private readonly nodeEnv: string | undefined,
  ) {}

  static async start(setup: ViteSetup): Promise<ViteServer> {
    const vite: typeof Vite = await import(setup.library);
    if (!(majorOf(vite) >= OLDEST_VERSION)) {
      throw new Error(`lockcheck needs version ${OLDEST_VERSION} or later, not ${vite.version}.`);
    }
    const { NODE_ENV } = process.env;
    try {
      const server = await vite.createServer(await settingsOf(vite, setup));
      return new ViteServer(vite, server, process.env.NODE_ENV);
    } finally {
      // Vite sets it, and the next subject may be of another project.
      if (NODE_ENV === undefined) delete process.env.NODE_ENV;
    }
  }

  get config(): Vite.ResolvedConfig {
    return this.server.config;
  }

  /** Before version 8, a default import of CommonJS heeds `__esModule` in any kind of package. */
  get importsAsNode(): boolean {
    return majorOf(this.vite) >= 8;
  }

  /** Global name → the code that replaces it. A browser gets these from the server's client. */
  get defines(): Record<string, string> {
    const define = { 'process.env.NODE_ENV': JSON.stringify(this.nodeEnv), ...this.config.define };
    return Object.fromEntries(
      Object.entries(define)
        // A config stands in for these in a browser. A peer has the real ones.
        .filter(([name]) => !/^(global|globalThis|process|process\.env)$/.test(name))
        .map(([name, code]) => [name, typeof code === 'string' ? code : `${JSON.stringify(code)}`]),
    );
  }

  /** `import.meta.env`, as code. */
  get envCode(): string {
    const defined = Object.entries(this.defines).flatMap(([name, code]) => {
      const key = name.split('import.meta.env.')[1];
      return key ? `${JSON.stringify(key)}: ${code}` : [];
    });
    return `{ ...${JSON.stringify({ ...this.config.env, SSR: false })}, ${defined.join()} }`;
  }

  /** The id of the module that an import means: a path with its query, or a plugin's own name. */
  async resolve(name: string, importer: string, isRequire: boolean): Promise<string | undefined> {
    // Version 8 reads the first, and earlier ones the second.
    const options = {
      kind: isRequire ? ('require-call' as const) : undefined,
      custom: { 'node-resolve': { isRequire } },
    };
    const from = importer.startsWith('\0') ? importer : this.vite.normalizePath(importer);
    const found = await this.server.pluginContainer.resolveId(name, from, options);
    return found && !STAND_IN.test(found.id) ? found.id : undefined;
  }

  /** A module as JavaScript, with its source map in it. Undefined if Vite leaves its file as it is. */
  async compile(name: string): Promise<string | undefined> {
    const { pluginContainer, moduleGraph } = this.server;
    const id = this.vite.normalizePath(name);
    const [file] = id.split('?');
    // For a server, a style sheet has its exports and no code that puts it in a page.
    const ssr = this.vite.isCSSRequest(id);
    // Plugins look their modules up there.
    await moduleGraph.ensureEntryFromUrl(id, ssr);
    const loaded = await pluginContainer.load(id, { ssr });
    const given = typeof loaded === 'string' ? { code: loaded } : loaded;
    const source = given?.code ?? (await readFile(file, 'utf8'));
    const options = { ssr, inMap: given?.map, moduleType: given?.moduleType };
    const { code, map } = await pluginContainer.transform(source, id, options);
    if (!given && code === source) return undefined;
    if (!map?.mappings || !('sources' in map)) return code;
    const sources = map.sources.map((one) =>
      // Plugins name the file in many ways, and some not at all.
      one && basename(one) !== basename(id) ? resolve(dirname(file), one) : file,
    );
    const urls = sources.map((one) => pathToFileURL(one).href);
    const text = JSON.stringify({ ...map, sources: urls, sourceRoot: '', sourcesContent: [] });
    return `${code}\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(text).toString('base64')}`;
  }

  close(): Promise<void> {
    return this.server.close();
  }
}
