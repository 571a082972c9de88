import { isAbsolute, relative, resolve, sep } from 'node:path';

/** A module is named by its path. A bare word is a built-in subject. */
const isModule = (reference: string) => /[./\\]/.test(reference);

/** How a file in `folder` names a subject, given its built-in name or its absolute path. */
export function subjectSeenFrom(folder: string, source: string): string {
  if (!isAbsolute(source)) return source;
  const path = relative(folder, source).split(sep).join('/');
  return path.startsWith('../') || isAbsolute(path) ? path : `./${path}`;
}

/** The reverse of `subjectSeenFrom`. */
export function sourceOf(folder: string, reference: string): string {
  return isModule(reference) ? resolve(folder, reference) : reference;
}
