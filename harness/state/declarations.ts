// What the bundler tells of the game's code, which its objects do not show.

export interface Declaration {
  /** The same in any build, wherever the class has moved: its name, with a number if others share it. */
  id: string;
  /** Its file's name and its line, for reports. */
  place: string;
  /** Whether it is the game's, and not a dependency's. */
  isOwn: boolean;
  privateNames: string[];
  /** The values of those fields, or undefined for an object that the class did not construct. */
  readPrivate?: (object: object) => unknown[] | undefined;
  /** Private fields as compilers write them. Only those candidates count that are WeakMaps. */
  weakNames: string[];
  weakMaps?: () => unknown[];
}

/** The variables of a function that are state. */
export interface Closure {
  /** With a space between them. */
  names: string;
  nameList?: string[];
  /** Their values, and then those of the variables that it shares with other code. */
  read(): unknown[];
  /** Stands for the function in state. */
  holder?: Record<string, unknown>;
  /** The object in which it was found to have no state, so that it need not be read again there. */
  statelessIn?: object;
}

export interface Declarations {
  /** By a class's prototype, or by a constructor function. */
  classes: WeakMap<object, Declaration>;
  closureOf(made: unknown): Closure | undefined;
  /** The arguments that each Proxy was made with. */
  proxies: WeakMap<object, [target: object, handler: ProxyHandler<object>]>;
  /** The names under which the code stores fields. */
  fieldNames: string[];
}

/** The key of the global that has them. */
export const DECLARATIONS = 'lockcheck.declarations';
const KEY = Symbol.for(DECLARATIONS);

/** Undefined until a bundle is loaded. */
export const declarations = () => (globalThis as { [KEY]?: Declarations })[KEY];
