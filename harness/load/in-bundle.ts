// This file is bundled with the subject, for the modules that ask where they are or for an asset.

const SERVED = Symbol.for('lockcheck.served');

/**
 * Lets `fetch` read a file by the URL that Vite's server has for it, and any file by a `file:` URL.
 * All module instances share one table, and the first caller's way to read.
 */
export function serveFiles(
  read: (file: URL) => Promise<Uint8Array<ArrayBuffer>>,
  files: Record<string, string> = {},
): void {
  const known = Reflect.get(globalThis, SERVED);
  Reflect.set(globalThis, SERVED, Object.assign(known ?? Object.create(null), files));
  if (known) return;
  const realFetch = globalThis.fetch;
  globalThis.fetch = async function fetch(input, options) {
    const url: string = Object(input).url ?? String(input);
    const file = url.startsWith('file:') ? url : Reflect.get(globalThis, SERVED)[url];
    if (file === undefined) return realFetch(input, options);
    // `WebAssembly.instantiateStreaming` insists on its type.
    const headers = new Headers(
      file.endsWith('.wasm') ? { 'content-type': 'application/wasm' } : {},
    );
    return new Response(await read(new URL(file)), { headers });
  };
}

interface Place {
  url: string;
  /** Name → URL, for what was resolved while bundling. */
  resolved: Record<string, string>;
  /** Name or URL → a bundled module that a computed `import()` may ask for. */
  modules: Record<string, () => Promise<unknown>>;
  require: NodeJS.Require;
  /** The file of the library that resolves names as Node does. */
  resolverPath: string;
}

/** `import.meta.resolve`, `import()` and `require.resolve`, as they would work in the file at `url`. */
export function importsAt({ url, resolved, modules, require, resolverPath }: Place) {
  const resolve = (name: string): string => {
    if (Object.hasOwn(resolved, name)) return resolved[name];
    if (/^(\.{0,2}\/|\.\.?$|[a-z][\w+.-]*:)/i.test(name)) return new URL(name, url).href;
    return require(resolverPath).resolve(name, url);
  };
  const load = async (specifier: unknown, options?: ImportCallOptions) => {
    const name = String(specifier);
    const key = Object.hasOwn(modules, name) ? name : resolve(name);
    return Object.hasOwn(modules, key) ? modules[key]() : import(key, options);
  };
  const requireResolve = (name: string, options?: object) => require.resolve(name, options);
  return { resolve, load, requireResolve };
}
