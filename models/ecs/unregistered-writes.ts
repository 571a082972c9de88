/** A system set a property that nobody declared, on an entity or on one of its fragments. */
export interface UnregisteredWrite {
  readonly entity: WriteLog;
  /** Undefined where the property is on the entity itself. */
  readonly fragment: string | undefined;
  readonly name: string;
  readonly value: unknown;
  /** The object that now has the property. */
  readonly owner: object;
}

interface WriteLog {
  readonly kindIndex: number;
  readonly unregisteredWrites: UnregisteredWrite[];
}

/**
 * Puts a trap at the far end of a prototype's chain. Declared properties are found before it, so
 * it costs them nothing, and it sees every other write, however short the entity's life.
 */
export function logUnregisteredWrites<Owner extends object>(
  prototype: Owner,
  fragment: string | undefined,
  logOf: (owner: Owner) => WriteLog,
): void {
  const trap = new Proxy(
    {},
    {
      set(target, name, value, owner: Owner) {
        if (typeof name === 'string') {
          const entity = logOf(owner);
          entity.unregisteredWrites.push({ entity, fragment, name, value, owner });
        }
        return Reflect.set(target, name, value, owner);
      },
    },
  );
  Object.setPrototypeOf(prototype, trap);
}
