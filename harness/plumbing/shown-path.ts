import { isAbsolute, relative, sep } from 'node:path';

/** A path as reports show it: relative where it is under the working folder. */
export function shownPath(path: string): string {
  const fromHere = relative(process.cwd(), path);
  const isOutside = fromHere.split(sep)[0] === '..' || isAbsolute(fromHere);
  return (isOutside ? path : fromHere).split(sep).join('/');
}
