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
  /** The latest reading in which an object of it was no small tree. */
  notSmallIn: number;
  uses: number;
  compiled: ReadFields | undefined;
  /** The same, while there is an example. */
  shortcut: ReadFields | undefined;
  /** An object that has it. It can change, so it serves during one reading only. */
  example: object | undefined;
  /** That of the object that was read after this one, the last time. */
  next: Layout | undefined;
}
