import { existsSync } from 'node:fs';
import { isAbsolute, sep } from 'node:path';
import { globSync } from 'tinyglobby';

/**
 * Expands `*` and `?` as a Unix shell would have, since the shells of Windows leave that to the
 * program. A name that exists, or that matches nothing, stays as it is.
 */
export function expandGlobs(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    if (!/[*?]/.test(path) || existsSync(path)) return path;
    const pattern = path.replaceAll(sep, '/').replace(/[()[\]{}!]/g, '\\$&');
    const options = { absolute: isAbsolute(path), onlyFiles: false, expandDirectories: false };
    const found = globSync(pattern, options);
    return found.length > 0 ? found.sort() : path;
  });
}
