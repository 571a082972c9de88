import type { Difference } from '../contract/differences.js';

/** A place in running code. Lines and columns count from 1. */
export interface Frame {
  file: string;
  line: number;
  column: number;
}

/** One use of a shim, with the subject's frames, innermost first. */
export interface RawCallSite {
  difference: Difference;
  builtIn: string;
  frames: Frame[];
  tick: number;
}

/** A use of a shim, or a doubt. */
export type Finding = Omit<RawCallSite, 'tick'> | string;

const STACK_DEPTH = 12;
/** Uses of one built-in that are all traced. Later ones are sampled ever more thinly. */
const USES_TRACED_IN_FULL = 128;
const CALL_SITES_MAX = 64;
const ENGINE_FILE = /^(node|bun|internal):/;
const NO_FILE = /^(native$|\[|unknown$)/;
export const GENERATOR_FILE = /[\\/]node_modules[\\/](fast-check|pure-rand)[\\/]/;

/** Firefox gives only text, such as `step@game.js:3:14`. So does V8 while it formats another stack. */
function framesOf(stack: NodeJS.CallSite[] | string): Frame[] {
  if (typeof stack === 'string') {
    const lines = [
      ...stack.matchAll(/(?:^[^@(\n]*@|^ +at (?:.*? \()?)(.*):(\d+):(\d+)\)?$/gm),
    ].slice(0, STACK_DEPTH);
    return lines.map(([, file, line, column]) => ({ file, line: +line, column: +column }));
  }
  return stack.map((site) => ({
    // Code that a page evaluated has no file, but may name one.
    file: site.getFileName() ?? site.getScriptNameOrSourceURL?.() ?? '',
    line: site.getLineNumber() ?? 1,
    column: site.getColumnNumber() ?? 1,
  }));
}

/** The stack without the shims, which are bundled into one file with the peer runtime. */
function callers(): Frame[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_, stack) => stack;
  Error.stackTraceLimit = STACK_DEPTH;
  const stack = new Error().stack as NodeJS.CallSite[] | string;
  Error.prepareStackTrace = prepareStackTrace;
  Error.stackTraceLimit = stackTraceLimit;
  const all = framesOf(stack);
  return all.filter(({ file }) => file && file !== all[0].file && !NO_FILE.test(file));
}

/** The subject's frames on the stack: none when the peer runtime or fast-check is the caller. */
export function subjectFrames(): Frame[] {
  const frames = callers().filter(({ file }) => !ENGINE_FILE.test(file));
  return GENERATOR_FILE.test(frames[0]?.file ?? '') ? [] : frames;
}

/** The engine's own module that called the current shim, if it was one. */
export function engineCaller(): string | undefined {
  const file = callers().at(0)?.file;
  return file !== undefined && ENGINE_FILE.test(file) ? file : undefined;
}

/** Records which differences the subject met and, on request, where. */
export class UsageLog {
  hasReordered = false;
  /** These two link the logs of workers to that of their peer. */
  passOn: ((finding: Finding) => void) | undefined;
  fetchFindings: (() => void) | undefined;
  private readonly doubts = new Set<string>();
  private readonly effects = new Set<Difference>();
  private readonly callSites = new Map<string, RawCallSite>();
  private readonly uses = new Map<string, { count: number; nextTraced: number }>();

  constructor(
    private readonly differences: readonly Difference[],
    readonly traceCallSites: boolean,
    private readonly moment: { tick: number },
  ) {}

  startImport(): void {
    this.hasReordered = false;
    this.doubts.clear();
  }

  /** A peer that has no difference has none that could fail to reach something. */
  doubt(sentence: string): void {
    if (this.differences.length > 0) this.record(sentence);
  }

  noteFor(difference: Difference): (builtIn: string) => void {
    if (!this.differences.includes(difference)) return () => {};
    return (builtIn) => {
      const known = this.effects.has(difference);
      if (known && !(this.traceCallSites && this.isSampled(builtIn))) return;
      const frames = subjectFrames();
      if (frames.length > 0) this.record({ difference, builtIn, frames });
    };
  }

  record(finding: Finding): void {
    this.passOn?.(finding);
    if (typeof finding === 'string') return void this.doubts.add(finding);
    const { difference, builtIn, frames } = finding;
    const [caller] = frames;
    this.effects.add(difference);
    if (caller && this.traceCallSites && this.callSites.size < CALL_SITES_MAX) {
      const key = [difference, builtIn, caller.file, caller.line, caller.column].join();
      this.callSites.set(key, { difference, builtIn, frames, tick: this.moment.tick });
    }
  }

  takeDoubts(): string[] {
    this.fetchFindings?.();
    return [...this.doubts];
  }

  takeEffects(): Difference[] {
    this.fetchFindings?.();
    const effects = [...this.effects];
    this.effects.clear();
    return effects;
  }

  takeCallSites(): RawCallSite[] {
    this.fetchFindings?.();
    const callSites = [...this.callSites.values()];
    this.callSites.clear();
    this.uses.clear();
    return callSites;
  }

  private isSampled(builtIn: string): boolean {
    const uses = this.uses.get(builtIn) ?? { count: 0, nextTraced: 0 };
    this.uses.set(builtIn, uses);
    if (++uses.count < uses.nextTraced) return false;
    uses.nextTraced = uses.count + Math.ceil(uses.count / USES_TRACED_IN_FULL);
    return true;
  }
}
