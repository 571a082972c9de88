/** A declaration breaks one of the registry's rules. */
export class RegistryError extends Error {
  override name = 'RegistryError';

  /** @param where The fragment, `Fragment.Field`, tag or kind at fault. */
  constructor(
    readonly where: string,
    problem: string,
    fix: string,
  ) {
    super(`${where} ${problem}. ${fix}.`);
  }
}

/** Names become properties of entities and segments of state paths. */
export function checkName(name: string, where = name): void {
  if (!/^[A-Za-z]\w*$/.test(name) || name === 'constructor' || name === 'record') {
    throw new RegistryError(
      where,
      'is not a usable name',
      'Use letters, digits and underscores, and neither "constructor" nor "record"',
    );
  }
}
