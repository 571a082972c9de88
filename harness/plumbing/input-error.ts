/** Bad usage or input. The command line shows its message alone, and exits with status 2. */
export class InputError extends Error {
  override name = 'InputError';
}
