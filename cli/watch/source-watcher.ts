import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';

const DEPENDENCY = /[\\/]node_modules[\\/]/;
const SCRIPT_ENDING = /([\\/]index)?\.[cm]?[jt]sx?$/;
const NAMED_PROGRAM = /['"`]([^'"`\n]+\.(?:c|cc|cpp|cxx|wasm))['"`]/g;
const HEADER = /\.(h|hh|hpp|inl)$/;

/** An import of `./rules.js` or `./rules` may mean `rules.ts` or `rules/index.ts`. */
const stemOf = (path: string) => path.replace(SCRIPT_ENDING, '');

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** A file that has gone counts as changed. */
const changeTimeOf = (path: string) =>
  statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? Infinity;

/** The C, C++ and WebAssembly files that a script names. They are code, but in no bundle. */
function programsNamedIn(path: string): string[] {
  try {
    const text = SCRIPT_ENDING.test(path) ? readFileSync(path, 'utf8') : '';
    return Array.from(text.matchAll(NAMED_PROGRAM), ([, name]) => resolve(dirname(path), name));
  } catch {
    // An import may name a file that is not there.
    return [];
  }
}

/** Tells when a source is saved, deleted or made. Nothing else counts, so a run cannot set it off. */
export class SourceWatcher {
  private readonly watchers: FSWatcher[] = [];
  /** Path → when it had last changed, as the latest listing saw it. */
  private listed = new Map<string, number>();

  constructor(
    private readonly onChange: (path: string) => void,
    private readonly onError: (error: Error) => void,
  ) {}

  /**
   * Watches these files in place of the earlier ones. It watches their folders, since a file's own
   * watch ends when an editor renames another over it.
   *
   * @param readSinceMs The files were read after this time, so a later change may have been missed.
   */
  async watch(paths: Iterable<string>, readSinceMs: number): Promise<void> {
    const own = [...paths].filter((path) => !DEPENDENCY.test(path));
    const programs = own.flatMap(programsNamedIn);
    const sources = new Set([...own, ...programs]);
    const stems = new Set(own.map(stemOf));
    const withHeaders = new Set(programs.map(dirname));
    const isSource = (path: string) =>
      sources.has(path) ||
      (SCRIPT_ENDING.test(path) && stems.has(stemOf(path))) ||
      (HEADER.test(path) && withHeaders.has(dirname(path)));
    const folders = new Set(Array.from(sources, (path) => (isFolder(path) ? path : dirname(path))));
    // The nearest folder that exists shows when a missing one is made.
    const missing = new Set<string>();
    for (const folder of folders) {
      if (isFolder(folder) || folder === dirname(folder)) continue;
      missing.add(folder);
      folders.delete(folder);
      folders.add(dirname(folder));
    }

    const found: string[] = [];
    let isListing = true;
    const watcher = watch([...folders], {
      depth: 0,
      atomic: false,
      ignorePermissionErrors: true,
      ignored: (path) => {
        const native = resolve(path);
        return !folders.has(native) && !missing.has(native) && !isSource(native);
      },
    });
    watcher.on('error', (error) => this.onError(error as Error));
    watcher.on('all', (event, path) => {
      if (!isListing || !event.startsWith('add')) this.onChange(path);
      else if (event === 'add') found.push(path);
    });
    this.watchers.push(watcher);
    await once(watcher, 'ready').catch(() => {});
    isListing = false;
    // The listing's own times are from before the watch began, and miss a save in between.
    const earlier = this.listed;
    this.listed = new Map(found.map((path) => [path, changeTimeOf(path)]));
    for (const [path, timeMs] of this.listed) {
      // A file server's clock may be ahead, so each time counts only once.
      if (timeMs >= readSinceMs && earlier.get(path) !== timeMs) this.onChange(path);
    }
    const replaced = this.watchers.splice(0, Math.max(this.watchers.indexOf(watcher), 0));
    await Promise.all(replaced.map((old) => old.close()));
  }

  async close(): Promise<void> {
    await Promise.all(this.watchers.splice(0).map((watcher) => watcher.close()));
  }
}
