import { fileURLToPath } from 'node:url';

/** A built-in name or a path, from what a program passes for a subject. */
export function pathOrName(subject: string | URL): string {
  return String(subject).startsWith('file:') ? fileURLToPath(subject) : String(subject);
}
