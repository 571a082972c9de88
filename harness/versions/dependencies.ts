// Tells whether the installed packages that an earlier version has borrowed are the ones that it asks for.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { foldersAbove, isWithin, textIfAny } from '../plumbing/files.js';
import { inToday, type Trees } from './checkout.js';

const PACKAGE = /^.*[\\/]node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/;
const NPM_LOCKS = ['package-lock.json', 'npm-shrinkwrap.json'];
const OTHER_LOCKS = ['pnpm-lock.yaml', 'yarn.lock', 'bun.lock'];

const jsonOf = (path: string) => JSON.parse(textIfAny(path).trim() || '{}');

/** What one folder says of a package, in its lockfile and in its `package.json`. */
function demandsIn(folder: string) {
  const entries = NPM_LOCKS.flatMap((lock) => {
    const { packages, dependencies = {} } = jsonOf(join(folder, lock));
    return Object.entries<{ version?: string }>(packages ?? dependencies);
  });
  const text = OTHER_LOCKS.map((lock) => textIfAny(join(folder, lock))).join('');
  const { devDependencies, optionalDependencies, dependencies } = jsonOf(
    join(folder, 'package.json'),
  );
  return {
    hasLock: [...NPM_LOCKS, ...OTHER_LOCKS].some((lock) => existsSync(join(folder, lock))),
    locks: (name: string, version: string) =>
      entries.some(([path, one]) => `/${path}`.endsWith(`/${name}`) && one.version === version) ||
      // As pnpm, Bun and each version of Yarn spell it.
      [`${name}@`, `${name}@npm:`, `${name}/`, `${name}/-/${name.split('/').at(-1)}-`].some(
        (start) =>
          text
            .split(start + version)
            .slice(1)
            .some((rest) => /^(\.tgz|[^\w.-])/.test(rest)),
      ),
    ranges: { ...devDependencies, ...optionalDependencies, ...dependencies },
  };
}

/**
 * The installed packages among the earlier bundle's sources that its own tree does not vouch for,
 * each as `name version`.
 */
export function otherDependencies(trees: Trees, sources: string[]): string[] {
  const own = sources.filter((file) => isWithin(trees.earlier, file) && !PACKAGE.test(file));
  const folders = [...new Set(own.flatMap(foldersAbove))].filter((folder) =>
    isWithin(trees.earlier, folder),
  );
  const then = folders.map(demandsIn);
  const now = folders.map((folder) => demandsIn(inToday(trees, folder)));
  const borrowed = sources.filter((file) => !isWithin(trees.earlier, file));
  const homes = new Set(borrowed.flatMap((file) => PACKAGE.exec(file)?.[0] ?? []));
  return [...homes].flatMap((home) => {
    const name = (PACKAGE.exec(home) as string[])[1].replace('\\', '/');
    const { version } = jsonOf(join(home, 'package.json'));
    if (name === 'lockcheck' || then.some(({ locks }) => locks(name, version))) return [];
    // A tree that has no lockfile, or an entry with no version, leaves only the ranges to go by.
    const isRelocked =
      now.some(({ locks }) => locks(name, version)) && then.some(({ hasLock }) => hasLock);
    const hasOtherRange = then.some(
      ({ ranges }, at) => ![undefined, version, now[at].ranges[name]].includes(ranges[name]),
    );
    return isRelocked || hasOtherRange ? `${name} ${version}` : [];
  });
}
