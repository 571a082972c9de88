// Finds the built-in in which two engines disagree. The first peer records its results. The second
// compares them with its own, or returns them in place of its own, to see if the failure goes.
import { POWER_HOOK } from '../differences/libm.js';
import { replaceConstructor, replaceMethod, setMember } from '../differences/shim.js';
import { type Frame, subjectFrames } from '../differences/usage-log.js';
import { digestState } from '../state/state-reader.js';

/** The indexes that a sort compared, two by two, and the order that it gave. */
interface Sorting {
  compared: number[];
  order: number[];
}

type Result = number | string | Sorting;

export interface EngineCallOptions {
  /** The first peer's results, by call. Without them, this peer records its own. */
  results?: Map<string, Result>;
  /** The call sites that keep their own results. All others get the first peer's. */
  kept?: 'all' | string[];
  /** A call site keeps only so many of the results that differ. */
  keptMax?: number;
}

export interface Disagreement {
  call: string;
  /** The first peer's result, and the second's. */
  results: [string, string];
  frames: Frame[];
  /** How many there have been at its call site. */
  count: number;
}

export interface EngineCalls {
  results: Map<string, Result>;
  /** The latest at each call site that kept its own results. */
  disagreements: Map<string, Disagreement>;
}

/** Bounds the record. Later calls are not compared. */
const NUMBERS_MAX = 1_000_000;
const EXACT_MATH = /^(abs|ceil|clz32|f16round|floor|fround|imul|max|min|random|round|sign|trunc)$/;
const TEXT_METHODS: [name: string, owner: object, methods: string][] = [
  ['Number', Number.prototype, 'toLocaleString toString'],
  ['String', String.prototype, 'localeCompare toLocaleLowerCase toLocaleUpperCase normalize'],
  [
    'Date',
    Date.prototype,
    'toLocaleString toLocaleDateString toLocaleTimeString toString toTimeString',
  ],
];
const INTL_METHODS = { Collator: 'compare', DateTimeFormat: 'format', NumberFormat: 'format' };

function show(value: unknown): string {
  if (Object.is(value, -0)) return '-0';
  if (value instanceof Date) return `new Date(${value.getTime()})`;
  return typeof value === 'object' || typeof value === 'string'
    ? JSON.stringify(value)
    : String(value);
}

const showResult = (result: Result) =>
  typeof result === 'object' ? `the order ${result.order.join(', ')}` : show(result);
/** Without its folder, which a browser's driver rewrites. */
const siteOf = ({ file, line, column }: Frame) => `${file.split('/').at(-1)}:${line}:${column}`;
const listed = (args: unknown[]) => args.map(show).join(', ');

/** Call it before the differences are installed, so that it sees the engine's own results. */
export function watchEngineCalls({
  results: given,
  kept = [],
  keptMax = Infinity,
}: EngineCallOptions) {
  const counts = new Map<string, number>();
  const calls: EngineCalls = { results: new Map(), disagreements: new Map() };
  let numbers = 0;

  /** @param replay Does what the first peer's call did, besides returning. */
  function settle<Own extends Result>(call: string, run: () => Own, replay?: (first: Own) => void) {
    const first = given?.get(call) as Own | undefined;
    if (first === undefined) {
      const own = run();
      if (!given && numbers < NUMBERS_MAX && !calls.results.has(call)) {
        numbers += typeof own === 'object' ? own.compared.length : 5;
        calls.results.set(call, own);
      }
      return own;
    }
    // A call with no side effect is made at once, which spares most calls the look at the stack.
    const early = replay ? undefined : run();
    if (Object.is(early, first)) return first;
    const frames = subjectFrames();
    const site = frames[0] && siteOf(frames[0]);
    const count = (counts.get(site) ?? 0) + 1;
    const isKept = (kept === 'all' || kept.includes(site)) && count <= keptMax;
    if (site && !isKept) {
      replay?.(first);
      return first;
    }
    const own = early ?? run();
    const results: Disagreement['results'] = [showResult(first), showResult(own)];
    if (site && results[0] !== results[1]) {
      counts.set(site, count);
      calls.disagreements.set(site, { call: call.split('\0')[0], results, frames, count });
    }
    return own;
  }

  const watch = (
    owner: object,
    name: string,
    describe: (self: unknown, args: unknown[]) => string,
  ) =>
    replaceMethod(owner, name, (real, self, args) =>
      settle(describe(self, args), () => real.apply(self, args) as Result),
    );

  for (const name of Object.getOwnPropertyNames(Math)) {
    if (typeof Reflect.get(Math, name) !== 'function' || EXACT_MATH.test(name)) continue;
    watch(Math, name, (_, args) => `Math.${name}(${listed(args)})`);
  }
  setMember(globalThis, Symbol.for(POWER_HOOK), (base: number, exponent: number) =>
    typeof base === 'number'
      ? settle(`${show(base)} ** ${show(exponent)}`, () => base ** exponent)
      : base ** exponent,
  );

  const { parse } = Date;
  watch(Date, 'parse', (_, [text]) => `Date.parse(${show(text)})`);
  replaceConstructor(globalThis, 'Date', (args) => {
    const [text] = args;
    if (args.length !== 1 || typeof text !== 'string') return args;
    return [settle(`new Date(${show(text)})`, () => parse(text))];
  });
  for (const [kind, owner, methods] of TEXT_METHODS) {
    for (const name of methods.split(' ')) {
      watch(owner, name, (self, args) => {
        const receiver = kind === 'Number' ? `(${show(self)})` : show(self);
        return `${receiver}.${name}(${listed(args)})`;
      });
    }
  }
  for (const [kind, name] of Object.entries(INTL_METHODS)) {
    const { prototype } = Reflect.get(Intl, kind);
    const bound = Object.getOwnPropertyDescriptor(prototype, name)?.get as () => (
      ...args: unknown[]
    ) => Result;
    const get = function (this: Intl.Collator) {
      const real = bound.call(this);
      // Engines list different options, so only these few are part of the call's key.
      const { locale, style, dateStyle, timeStyle, numeric, sensitivity } = Object(
        this.resolvedOptions(),
      );
      const options = listed([locale, style, dateStyle, timeStyle, numeric, sensitivity]);
      return (...args: unknown[]) =>
        settle(`Intl.${kind}'s ${name}(${listed(args)})\0${options}`, () => real(...args));
    };
    Object.defineProperty(prototype, name, { get, configurable: true });
  }
  watchSorts(settle);

  return (): EngineCalls => {
    const taken = { results: new Map(calls.results), disagreements: new Map(calls.disagreements) };
    calls.results.clear();
    calls.disagreements.clear();
    return taken;
  };
}

type Settle = (call: string, run: () => Sorting, replay: (first: Sorting) => void) => Sorting;

/** A comparator that is not consistent, or that draws numbers, shows the engine's algorithm. */
function watchSorts(settle: Settle): void {
  const { sort } = Array.prototype;
  const counts = new Map<unknown, number>();
  let isDigesting = false;
  const keyOf = (items: unknown[]) => {
    isDigesting = true;
    try {
      return digestState(items, { exact: false }).digest;
    } catch {
      return items.length;
    } finally {
      isDigesting = false;
    }
  };
  for (const name of ['sort', 'toSorted']) {
    replaceMethod(Array.prototype, name, (real, self, args) => {
      const [compare] = args;
      const isPlain = Array.isArray(self) && !self.includes(undefined);
      if (isDigesting || !isPlain || typeof compare !== 'function') return real.apply(self, args);
      const items = [...self];
      const key = keyOf(items);
      counts.set(key, (counts.get(key) ?? 0) + 1);
      const { order } = settle(
        `${name} of ${items.length} items\0${key} ${counts.get(key)}`,
        () => {
          const compared: number[] = [];
          const order = sort.call([...items.keys()], (a, b) => {
            compared.push(a, b);
            return compare(items[a], items[b]);
          });
          return { compared, order };
        },
        ({ compared }) => {
          for (let at = 0; at < compared.length; at += 2) {
            compare(items[compared[at]], items[compared[at + 1]]);
          }
        },
      );
      return Object.assign(
        name === 'sort' ? self : [],
        order.map((index) => items[index]),
      );
    });
  }
}
