import { isObject, isTypedArray } from './built-ins.js';
import { type ClassList, wholeDigest } from './compare-classes.js';
import { copyGraph, copyTree, type ReplacePart } from './copies.js';
import { addGraph } from './digest-graph.js';
import { joinSums, startSums, sums } from './digest-sums.js';
import { addTree, type Findings } from './digest-tree.js';
import { type Graph, readGraph } from './graph.js';
import { useHiddenClasses } from './hidden-class.js';
import { type Pending, pendingAtRoot } from './ignore.js';
import { forgetLiveExamples } from './layouts.js';
import { readObject } from './read-object.js';

export interface StateDigest {
  /** 53 bits of the data. With `classes`, it is equal for states that `diffState` finds equal. */
  digest: number;
  order?: number;
  /** What the reading costs, in units of about 10 ns. It is counted, and so the same on every machine. */
  work: number;
  /** Undefined if the state holds no instance of a class. */
  classes: ClassList | undefined;
  /** Digests of the subnormal floats and doubles that the fold hid; 0 where there were none. */
  hiddenFloats: number;
  hiddenDoubles: number;
  /** Whether the state is no more than an empty object, or no value at all. */
  empty: boolean;
}

export interface ReadOptions {
  /** Compare bits, with no float fold. */
  exact: boolean;
  /** Patterns of the paths that are not read. */
  ignore?: readonly string[];
  /** Hears that a reading may take seconds, which are not the subject's. */
  onLarge?: () => void;
}

/** Finding the paths of functions takes a slow walk, which is made when they turn up under a new name. */
const SURVEYS_MAX = 8;

/** Reads the states of one match, and neither changes nor keeps them. Throws an InputError for what it cannot read. */
export class StateReader {
  /** Whether a plain object matches any class, as it does after a restore or repair. */
  mayBePlain = false;
  /** Patterns of the paths at which functions were passed over. */
  readonly functions = new Set<string>();
  private readonly findings: Findings = {
    classes: [],
    matched: new Set(),
    functionKeys: new Set(),
  };
  private readonly pending: Pending | undefined;
  private classes: ClassList | undefined;
  private surveys = 0;

  constructor(private readonly options: ReadOptions) {
    useHiddenClasses();
    this.pending = pendingAtRoot(options.ignore ?? []);
  }

  /** The patterns of `ignore` that have covered something. */
  get matched(): ReadonlySet<string> {
    return this.findings.matched;
  }

  digest(state: unknown): StateDigest {
    return reading(() => {
      const { functionKeys } = this.findings;
      const known = functionKeys.size;
      const isTree = this.addTree(state, this.pending);
      if (!isTree) {
        const { nodes } = this.graphOf(state);
        this.start();
        addGraph(nodes, this.findings.classes);
      }
      const digest = {
        digest: joinSums(sums.main, sums.extra),
        work: sums.values,
        classes: this.classList(),
        hiddenFloats: sums.hiddenFloats,
        hiddenDoubles: sums.hiddenDoubles,
        empty:
          isTree &&
          sums.values === 0 &&
          (state == null || (isObject(state) && !isTypedArray(state))),
      };
      if (isTree && functionKeys.size > known && this.surveys++ < SURVEYS_MAX)
        this.graphOf(state, Infinity);
      return digest;
    });
  }

  /** A digest for each part, such as `units.7`, by an id that is the same in any state. A graph has no parts. */
  digestParts(state: unknown): Map<string, number> {
    const digests = new Map<string, number>();
    reading(() => {
      if (!this.addTree(state, this.pending)) return;
      copyTree(state, this.pending, false, (part, id, pending) => {
        this.addTree(part, pending);
        digests.set(
          id,
          wholeDigest({
            digest: joinSums(sums.main, sums.extra),
            classes: Int32Array.from(this.findings.classes),
          }),
        );
        return null;
      });
    });
    return digests;
  }

  /** A deep copy for `diffState`, with null for each part that is left out. */
  copy(state: unknown, partsLeftOut?: ReadonlySet<string>): unknown {
    return reading(() => {
      if (!this.addTree(state, this.pending))
        return copyGraph(this.graphOf(state).nodes, this.mayBePlain);
      const leaveOut: ReplacePart | undefined =
        partsLeftOut && ((_, id) => (partsLeftOut.has(id) ? null : undefined));
      return copyTree(state, this.pending, this.mayBePlain, leaveOut);
    });
  }

  private start(): void {
    startSums(this.options.exact);
    if (this.findings.classes.length > 0) this.findings.classes = [];
  }

  private addTree(state: unknown, pending: Pending | undefined): boolean {
    this.start();
    return addTree(state, pending, this.findings, this.options.onLarge);
  }

  private graphOf(state: unknown, objectsMax?: number): Graph {
    const { pending, findings } = this;
    const ignore = pending && { pending, matched: findings.matched };
    const graph = readGraph(state, { ignore, objectsMax, onLarge: this.options.onLarge });
    for (const pattern of graph.functions) this.functions.add(pattern);
    return graph;
  }

  private classList(): ClassList | undefined {
    const { classes } = this.findings;
    if (classes.length === 0) return undefined;
    const known = this.classes;
    if (known?.length !== classes.length || classes.some((word, at) => word !== known[at])) {
      this.classes = Int32Array.from(classes);
    }
    return this.classes;
  }
}

let isReading = false;

/** Wraps one reading of a state, during which the state does not change. */
export function reading<Result>(read: () => Result): Result {
  // A getter can lead here again, through a shim that digests its arguments.
  if (isReading) throw new Error('A state is being read already.');
  isReading = true;
  forgetLiveExamples();
  try {
    return read();
  } finally {
    isReading = false;
    forgetLiveExamples();
  }
}

export const digestState = (state: unknown, options: ReadOptions): StateDigest =>
  new StateReader(options).digest(state);

/**
 * Visits what an object holds: its own, private and inherited fields, items, entries or members.
 * It calls no getter, and passes over what cannot be read. The key of an item or a member is its
 * index, and a built-in such as a Date holds one text or typed array, under the key 0.
 */
export function forEachChild(object: object, visit: (key: unknown, value: unknown) => void): void {
  let contents: ReturnType<typeof readObject>;
  try {
    contents = readObject(object, () => false);
  } catch {
    return;
  }
  const { keys, values } = contents;
  for (let at = 0; at < values.length; at++) visit(keys.length > 0 ? keys[at] : at, values[at]);
}
