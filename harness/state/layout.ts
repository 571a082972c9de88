import type { Lineage } from './class-of.js';

/** Does for an object of one layout what `SmallTrees` does for an array, and is given that reader. */
export type ReadFields = (trees: object, object: object, factor: number, path: number) => boolean;

/** Where an object's values are. */
export interface Fields {
  lineage: Lineage;
  /** Of the fields that hold data, own or inherited. */
  keys: PropertyKey[];
  getters: PropertyKey[];
  /** Of the data, then of the private fields, and then of the getters. */
  names: string[];
}

/** The fields of objects that have no getters of their own. */
export interface Layout extends Fields {
  ownNames: string[];
  ownSymbols: symbol[];
  keyWords: Int32Array;
  /** Whether `Object.values` gives just the values of `keys`. */
  isListed: boolean;
  /** For each field, the layout of what it held last. */
  hints: (Layout | undefined)[];
  /** Before this reading its objects are not tried as small trees, since one was none. */
  notSmallUntil: number;
  uses: number;
  compiled: ReadFields | undefined;
  /** An object that has it. One of the game's own can change, so it serves during one reading only. */
  example: object | undefined;
  /** Examples that last, one for each way in which such objects were built. */
  replicas: object[];
  /** How often no example fitted. */
  misses: number;
  /** That of the object that was read after this one, the last time. */
  next: Layout | undefined;
}
