import type { Dir, Dirent } from 'node:fs';
import {
  type DifferenceDefinition,
  orderSetting,
  replaceMethod,
  type ShimContext,
  scrambleText,
} from './shim.js';

type Entry = string | Buffer | Dirent;

function pathOf(entry: Entry): string {
  if (typeof entry === 'string' || entry instanceof Uint8Array) return String(entry);
  return `${entry.parentPath}/${entry.name}`;
}

/** A folder has one order on one machine, and comes before what it holds. */
function arrange<Item extends Entry>(entries: Item[], order: number): Item[] {
  const keyed = entries.map((entry) => {
    const parts = pathOf(entry).split(/[\\/]/);
    const rank = order > 0 ? scrambleText(parts[parts.length - 1], order) : 0;
    return { entry, path: parts.join('/'), depth: parts.length, rank };
  });
  const direction = order === 0 ? -1 : 1;
  // Taken before the `sort` shim, which would take this for the subject's use.
  realSort.call(
    keyed,
    (a, b) => a.depth - b.depth || a.rank - b.rank || (a.path < b.path ? -direction : direction),
  );
  return keyed.map(({ entry }) => entry);
}

const realSort = Array.prototype.sort;

function installDirectoryOrder({ differs, settings, log, note, node }: ShimContext): undefined {
  if (!node) return;
  const { fs } = node;
  const arranged = <Item extends Entry>(entries: Item[]) => {
    if (differs && entries.length > 1) log.hasReordered = true;
    return arrange(entries, settings.directoryOrder);
  };

  /** Reads the whole folder at once, and then serves it as the open folder would. */
  function served(folder: Dir): Dir {
    const all: Dirent[] = [];
    for (let entry = folder.readSync(); entry; entry = folder.readSync()) all.push(entry);
    const entries = arranged(all).reverse();
    const readSync = () => entries.pop() ?? null;
    async function* each() {
      try {
        for (let entry = readSync(); entry; entry = readSync()) yield entry;
      } finally {
        await folder.close();
      }
    }
    const read = (callback?: (error: null, entry: Dirent | null) => void) =>
      callback ? node?.process.nextTick(callback, null, readSync()) : Promise.resolve(readSync());
    const members = { readSync, read, entries: each, [Symbol.asyncIterator]: each };
    return Object.defineProperties(folder, Object.getOwnPropertyDescriptors(members));
  }

  function replace(name: string, change: (result: never) => unknown): void {
    const replaceIn = (owner: object, member: string, shim: Parameters<typeof replaceMethod>[2]) =>
      replaceMethod(owner, member, (real, self, args) => {
        note(`fs.${member}`);
        return shim(real, self, args);
      });
    replaceIn(fs, `${name}Sync`, (real, self, args) => change(real.apply(self, args) as never));
    replaceIn(fs.promises, name, (real, self, args) =>
      (real.apply(self, args) as Promise<never>).then(change),
    );
    replaceIn(fs, name, (real, self, args) => {
      const callback = args.at(-1);
      if (typeof callback !== 'function') return real.apply(self, args);
      const changed = (error: unknown, result: never) =>
        error ? callback(error) : callback(error, change(result));
      return real.apply(self, args.with(-1, changed));
    });
  }
  replace('readdir', arranged);
  replace('opendir', served);
}

export const directoryOrder: DifferenceDefinition = {
  remedy: 'Sort the listing by name before you use it.',
  settings: { directoryOrder: orderSetting },
  install: installDirectoryOrder,
};
