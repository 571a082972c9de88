import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import {
  createFilesMatcher,
  createPathsMatcher,
  getTsconfig,
  parseTsconfig,
  type TsConfigResult,
} from 'get-tsconfig';

interface Tsconfig extends TsConfigResult {
  includes(file: string): unknown;
  /** esbuild finds only the nearest `tsconfig.json`, and none that it refers to. */
  isReferenced: boolean;
}

/** Finds the tsconfig that TypeScript would compile each file with. */
export class Tsconfigs {
  private readonly cache = new Map();
  private readonly families = new Map<string, Tsconfig[]>();

  /** @param sources Gets the path of each tsconfig that is read. */
  constructor(private readonly sources: Set<string>) {}

  of(file: string): Tsconfig | undefined {
    const family = this.around(file);
    return family.find(({ includes }) => includes(file)) ?? family[0];
  }

  /** A subject is often in none of its project's configs, and then imports as its game does. */
  conditionsOf(file: string): string[] {
    const family = this.around(file);
    const own = family.find(({ includes }) => includes(file));
    return (own ? [own] : family).flatMap(
      ({ config }) => config.compilerOptions?.customConditions ?? [],
    );
  }

  /** Where `paths` send a name. */
  pathsFor(name: string, importer: string): string[] {
    const tsconfig = this.of(importer);
    return (tsconfig && createPathsMatcher(tsconfig)?.(name)) ?? [];
  }

  /** The nearest tsconfig, and then all that it refers to, at any depth. */
  private around(file: string): Tsconfig[] {
    const folder = dirname(file);
    const family = this.families.get(folder) ?? [];
    if (this.families.has(folder)) return family;
    this.families.set(folder, family);
    const add = (found: TsConfigResult) => {
      if (family.some(({ path }) => resolve(path) === resolve(found.path))) return;
      this.sources.add(resolve(found.path));
      const isReferenced = family.length > 0;
      family.push({ ...found, includes: createFilesMatcher(found), isReferenced });
      for (const reference of found.config.references ?? []) {
        const named = resolve(dirname(found.path), reference.path);
        const path = named.endsWith('.json') ? named : join(named, 'tsconfig.json');
        if (existsSync(path)) add({ path, config: parseTsconfig(path, this.cache) });
      }
    };
    try {
      const nearest = getTsconfig(folder, 'tsconfig.json', this.cache);
      if (nearest) add(nearest);
    } catch {
      // It extends a file that is not there, which esbuild lets pass too.
    }
    return family;
  }
}
