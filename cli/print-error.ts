import { InputError } from '../harness/plumbing/input-error.js';
import { plainText } from '../harness/plumbing/text.js';

export function printError(error: unknown): void {
  // Anything else is a fault in lockcheck, or in a subject's own property: its stack is the clue.
  const text =
    error instanceof InputError ? error.message : String((error as Error)?.stack ?? error);
  console.error(`error: ${text.split('\n').map(plainText).join('\n')}`);
}
