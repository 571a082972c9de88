/** What the bundler tells of a class, which the class itself does not show. */
export interface Declaration {
  /** Its place in the original source. A minifier changes names, but not this. */
  id: string;
  privateNames: string[];
  /** The values of those fields, or undefined for an object that the class did not construct. */
  readPrivate?: (object: object) => unknown[] | undefined;
  /** Private fields as compilers write them. Only those candidates count that are WeakMaps. */
  weakNames: string[];
  weakMaps?: () => unknown[];
}

/** The key of the global table from a class's prototype, or a constructor function, to its declaration. */
export const DECLARATIONS = 'lockcheck.declarations';
