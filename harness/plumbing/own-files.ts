import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const HERE = fileURLToPath(import.meta.url);

/** The folder that holds `harness/`. */
export const LOCKCHECK = join(HERE, '..', '..', '..');

/** One of lockcheck's modules. Like this one, it is .ts in a checkout and .js in the package. */
export const ownFile = (path: string) => join(LOCKCHECK, path + extname(HERE));
