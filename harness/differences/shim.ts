// What a difference is made of, and the tools with which it replaces built-ins.
import type * as Zod from 'zod';
import type { Difference, EnvironmentSettings } from '../contract/differences.js';
import type { EventLoop } from './event-loop.js';
import type { NodeHost } from './node-host.js';
import type { UsageLog } from './usage-log.js';

export interface EnvironmentOptions {
  /** None for the first peer. Those that replace no built-in are ignored. */
  differences: readonly Difference[];
  settings: Partial<EnvironmentSettings>;
  traceCallSites: boolean;
  /** For a control play: this source gives one value, whoever asks and whenever. */
  pinned?: 'random' | 'clock';
}

export interface Setting<Value> {
  /** What the first peer has, and the second while the difference is off. */
  first: Value;
  /** What batches give the second peer in turn, the most revealing first. */
  choices: readonly Value[];
  /** What a case has that leaves it out, and the shrinker tries. Default: the first choice. */
  simplest?: Value;
  /** It is handed the library, which must not be bundled into a peer. */
  schema(z: typeof Zod): Zod.ZodType<Value>;
}

export const orderSetting: Setting<number> = {
  first: -1,
  simplest: 0,
  choices: [0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8],
  schema: (z) => z.int().min(0).max(0xffff),
};

/** One place where a failing subject met a difference. */
export interface Use {
  builtIn: string;
  /** The text of the line. */
  source: string;
  /** Whether it ran at import or in `create`. */
  isAtStart: boolean;
  /** Those that the failure's case states. */
  settings: Partial<EnvironmentSettings>;
}

export interface DifferenceDefinition {
  /** What to change when a failure needs the difference. */
  remedy: string;
  /** For a native program, where the usual one speaks of JavaScript. */
  nativeRemedy?: string;
  /** A remedy that fits this use better, if there is one. */
  remedyFor?(use: Use): string | undefined;
  settings?: { [Key in keyof EnvironmentSettings]?: Setting<EnvironmentSettings[Key]> };
  /** Runs on both peers, before the subject is imported. */
  install?(peer: ShimContext): Hooks | undefined;
}

/** What decides a match's randomness, beside its seed. */
export interface Draws {
  /** 0 for a trial's own match. An earlier match has another, and so shares no draw with it. */
  stream: number;
  /** Tells apart the trials that one module instance plays. It changes only UUIDs. */
  round: number;
  /** Whether a call that is played again, as after a rollback, draws what it drew before. */
  repeats: boolean;
  /** In a session, no two peers draw alike, whatever their differences. */
  peer?: number;
}

/** The call that the subject is in. Virtual clocks and randomness depend on nothing else. */
export interface Moment {
  /** Which of the peers that share this process, and whether it goes without the differences. */
  seat: number;
  isPlain: boolean;
  seed: number;
  draws: Draws;
  tick: number;
  phase: number;
  /** Random words drawn since the call began. */
  words: number;
  /** Whether this module instance has been given those words before. */
  drewAgain: boolean;
  /** Reads of a clock since the call began. */
  clockReads: number;
}

/** `Symbol.for` this is the global through which a bundle reaches the `BundleHooks`. */
export const BUNDLE_HOOKS = 'lockcheck.hooks';

/** For what no built-in stands in the way of. A bundle passes such values through these. */
export type BundleHooks = Partial<
  Record<'computed' | 'named' | 'caught' | 'lineEnd', (value: unknown) => unknown>
>;

export interface ShimContext {
  /** Whether this process has the difference, and whether the peer that is being called has. */
  differs: boolean;
  isOn(): boolean;
  /** Those of the peer that is being called, so a shim reads them at each use. */
  settings: EnvironmentSettings;
  pinned: EnvironmentOptions['pinned'];
  moment: Moment;
  loop: EventLoop;
  log: UsageLog;
  bundleHooks: BundleHooks;
  /** Tells the log that a built-in acted as it would not on the first peer. */
  note(builtIn: string): void;
  node: NodeHost | undefined;
}

export type Chore = () => Promise<void>;

/** What a difference does at the turns of a peer's life. */
export interface Hooks {
  /** A new module instance is about to be imported. */
  startImport?(): void;
  startMatch?(): void;
  /** These two return what there is to do, which is nearly always nothing. */
  beforeTick?(tick: number): Chore | undefined;
  afterMatch?(): Chore | undefined;
}

/** Scrambles a 32-bit word, one to one; 0 stays 0. */
export function scramble(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
  const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
  return (twice ^ (twice >>> 15)) >>> 0;
}

export function scrambleText(text: string, seed: number): number {
  let word = seed;
  for (let at = 0; at < text.length; at++) word = scramble(word + text.charCodeAt(at));
  return word;
}

/** Whether `Intl` knows a name. It refuses what it cannot parse by throwing. */
export function isAccepted(test: () => unknown): boolean {
  try {
    return Boolean(test());
  } catch {
    return false;
  }
}

type BuiltIn = (this: unknown, ...args: unknown[]) => unknown;
type Shim = (real: BuiltIn, self: unknown, args: unknown[]) => unknown;

/** Replaces a method, where this engine has it. */
export function replaceMethod(owner: object, name: string, shim: Shim): void {
  const real: BuiltIn | undefined = Reflect.get(owner, name);
  if (!real) return;
  const { method } = {
    method(...args: unknown[]) {
      return shim(real, this, args);
    },
  };
  setMember(owner, name, disguise(method, real));
}

type Adapt = (args: unknown[]) => unknown[];

/** Changes the arguments that a method gets. */
export function adaptMethod(owner: object, name: string, adapt: Adapt): void {
  replaceMethod(owner, name, (real, self, args) => real.apply(self, adapt(args)));
}

/** Gives a shim the name, length and own members of the function that it replaces. */
export function disguise(shim: object, real: object): object {
  // Some are hidden, such as those that tell `promisify` what to do.
  for (const key of Reflect.ownKeys(real)) {
    if (key === 'prototype' || key === 'arguments' || key === 'caller') continue;
    const descriptor = Object.getOwnPropertyDescriptor(real, key);
    Object.defineProperty(shim, key, { ...descriptor, configurable: true });
  }
  return shim;
}

/** A class's instances stay real ones, so subclasses, `instanceof` and cloning work as before. */
function replaceClass(
  owner: object,
  name: string,
  construct: (make: (args: unknown[]) => object, args: unknown[]) => object,
  apply?: Shim,
): void {
  const real: BuiltIn | undefined = Reflect.get(owner, name);
  if (!real) return;
  const proxy: BuiltIn = new Proxy(real, {
    apply,
    construct: (_, args, target) =>
      construct((given) => Reflect.construct(real, given, target === proxy ? real : target), args),
  });
  setMember(real.prototype, 'constructor', proxy);
  setMember(owner, name, proxy);
}

/** Changes the arguments that a class gets, with or without `new`. */
export function replaceConstructor(
  owner: object,
  name: string,
  adapt: Adapt,
  call: Shim = (real, self, args) => real.apply(self, adapt(args)),
): void {
  replaceClass(owner, name, (make, args) => make(adapt(args)), call);
}

/** Tells of each instance of a class as it is made. */
export function watchInstances<Instance>(
  owner: object,
  name: string,
  onMade: (instance: Instance, args: unknown[]) => void,
): void {
  replaceClass(owner, name, (make, args) => {
    const instance = make(args);
    onMade(instance as Instance, args);
    return instance;
  });
}

/** `format` of `Intl.DateTimeFormat` is no method, but a getter that gives a bound function. */
export function replaceDateFormat(shim: (format: BuiltIn, date: unknown) => unknown): void {
  const { prototype } = Intl.DateTimeFormat;
  const boundFormat = Object.getOwnPropertyDescriptor(prototype, 'format')?.get;
  setGetter(prototype, 'format', function (this: unknown) {
    const format = boundFormat?.call(this);
    return (date: unknown) => shim(format, date);
  });
}

/** The `navigator`. Node 20 has none, and gets one as later versions have it. */
export function navigatorOf(node: NodeHost | undefined): object {
  if (node && !Reflect.has(globalThis, 'navigator')) {
    const userAgent = `Node.js/${Number.parseInt(node.process.versions.node, 10)}`;
    const platform = `${node.os.type()} ${node.os.machine()}`;
    setMember(globalThis, 'navigator', { userAgent, platform });
  }
  return Reflect.get(globalThis, 'navigator');
}

export function setMember(owner: object, name: PropertyKey, value: unknown): void {
  // Some of Bun's members can be given another value, and nothing else.
  const isFixed = Object.getOwnPropertyDescriptor(owner, name)?.configurable === false;
  Object.defineProperty(owner, name, { value, writable: true, configurable: !isFixed });
}

export function setGetter(owner: object, name: PropertyKey, get: () => unknown): void {
  Object.defineProperty(owner, name, { get, configurable: true });
}
