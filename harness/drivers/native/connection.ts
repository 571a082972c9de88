import { CRASH_PLACE, type RuntimeLink } from '../../contract/driver-link.js';
import { InputError } from '../../plumbing/input-error.js';
import { LineError } from '../../plumbing/json-lines/line-error.js';
import { parseLine } from '../../plumbing/json-lines/parse-line.js';
import { stringifyLine } from '../../plumbing/json-lines/stringify-line.js';
import { plainText } from '../../plumbing/text.js';
import { type Message, OPTIONAL_METHODS, type Request } from './calls.js';
import { Preload, type Provisions } from './preload.js';
import { type Launch, ProgramProcess } from './program-process.js';
import { framesOf, type NativeFrame, readSanitizerReport } from './stack-frames.js';

/** Protocol 2 only adds optional methods, which a reader of protocol 1 would refuse. */
const PROTOCOLS = [1, 2];
const EXCERPT_LENGTH_MAX = 120;
const LOG_LENGTH_MAX = 2000;
const LOG_LINES_MAX = 10;
const FRAMES_MAX = 5;

const frameText = ({ name, file, line }: NativeFrame) =>
  `  at ${name || '?'} (${line > 0 ? `${file}:${line}` : file})`;

/** The protocol, spoken with one program. Any failure stops the program. */
export class Connection {
  methods: readonly string[] = [];
  private isGreeted = false;
  private lastLine = '';
  private crashStack: string[] = [];

  private constructor(
    private readonly name: string,
    readonly process: ProgramProcess,
    private readonly preload: Preload,
    private link: RuntimeLink,
  ) {}

  /** Starts the program and reads its greeting. */
  static async open(name: string, launch: Launch, provisions: Provisions, link: RuntimeLink) {
    const preload = new Preload(name, provisions, link);
    let started: ProgramProcess;
    try {
      const env = { ...launch.env, ...preload.variables(launch.env) };
      started = new ProgramProcess({ ...launch, env });
    } catch (error) {
      preload.close();
      // Node throws some failures to start, and reports the others as events.
      const cause = (error as Error).message;
      throw new InputError(plainText(`The program ${name} cannot be started: ${cause}.`));
    }
    const connection = new Connection(name, started, preload, link);
    await connection.readGreeting();
    return connection;
  }

  /** From now on, what the program meets counts for this match. */
  serve(link: RuntimeLink): void {
    this.link = link;
    this.process.setIdle(false);
    this.preload.describeTo(link);
  }

  /** Sends one request, or many to a program that offers `batch`. */
  send(message: Request | Request[], seed: number): void {
    this.preload.enter(Array.isArray(message) ? 'batch' : message.call, seed, this.link.tick());
    this.process.write(stringifyLine(message));
  }

  /** Resolves to the next `result`. `onEvent` takes each line before it, or is false if that is no event. */
  async answer(call: string, onEvent: (message: Message) => boolean): Promise<unknown> {
    const when = `during "${call}"`;
    for (;;) {
      const message = await this.read(when);
      if (message.done === call) return message.result;
      if (message.isRefusal === true) {
        this.stop();
        throw new InputError(plainText(`The program ${this.name} cannot go on. ${message.error}`));
      }
      if (typeof message.error === 'string') throw this.fail(`failed ${when}: ${message.error}`);
      if (!onEvent(message)) throw this.rubbish(when, `is neither {"done":"${call}"} nor an event`);
    }
  }

  stop(): void {
    this.process.stop();
    this.preload.close();
  }

  /** Before the greeting the set-up is at fault; after it, the scenario may be. */
  fail(what: string, crashFrames: NativeFrame[] = []): Error {
    const { log } = this.process;
    this.stop();
    const report = readSanitizerReport(log);
    const frames = report?.frames ?? crashFrames;
    const lines = [`The program ${this.name} ${what}`];
    if (report) lines.push(report.headline);
    lines.push(...frames.slice(0, FRAMES_MAX).map(frameText));
    const lastWords = report ? [] : log.slice(-LOG_LENGTH_MAX).split(/\r?\n/).filter(Boolean);
    if (lastWords.length > 0) lines.push('Its standard error ends:');
    lines.push(...lastWords.slice(-LOG_LINES_MAX).map((line) => `  ${line}`));
    const error = new (this.isGreeted ? Error : InputError)(lines.map(plainText).join('\n'));
    const [first] = frames;
    // Where the failure was noticed, in this file, says nothing of the game.
    return Object.assign(error, {
      stack: `${error}`,
      [CRASH_PLACE]: first && { file: first.file, line: first.line, column: first.column },
    });
  }

  private async readGreeting(): Promise<void> {
    const when = 'before its greeting';
    const { protocol, methods = [] } = await this.read(when);
    const latest = Math.max(...PROTOCOLS);
    if (typeof protocol === 'number' && protocol > latest) {
      throw this.fail(
        `speaks protocol ${protocol}, but this lockcheck speaks ${latest}: upgrade lockcheck.`,
      );
    }
    if (!PROTOCOLS.includes(protocol as number) || !Array.isArray(methods)) {
      throw this.rubbish(when, `is not like {"protocol":${latest},"methods":["hash"]}`);
    }
    const unknown = methods.filter((method) => !OPTIONAL_METHODS.includes(method));
    if (unknown.length > 0) {
      const known = OPTIONAL_METHODS.join(', ');
      throw this.fail(`offers ${stringifyLine(unknown)}, but the optional methods are ${known}.`);
    }
    this.methods = methods;
    this.isGreeted = true;
    // What was met at the start counts only if it was the game that met it, and not its script.
    const { records } = this.process;
    for (const [kind, text] of records) this.preload.take(kind, text);
    this.preload.check(this.process.pid as number);
    await this.takeRecords();
  }

  private async read(when: string): Promise<Message> {
    try {
      this.lastLine = '';
      this.lastLine = (await this.process.read()) ?? '';
      this.link.noteLine(this.lastLine.length);
      const isDue = this.isGreeted || this.lastLine === '';
      if (isDue && this.process.records.length > 0) await this.takeRecords();
      if (this.lastLine !== '') return Object(parseLine(this.lastLine));
    } catch (error) {
      throw error instanceof LineError ? this.rubbish(when, error.message) : error;
    }
    const ending = await this.process.ending();
    const frames = await this.link.waitFor(framesOf(this.crashStack));
    throw this.fail(this.process.pid === undefined ? `${ending}.` : `${ending} ${when}.`, frames);
  }

  private async takeRecords(): Promise<void> {
    const { link, preload } = this;
    for (const [kind, text, ...stack] of this.process.records.splice(0)) {
      if (kind === 'crash') this.crashStack = stack;
      const difference = kind === 'crash' ? undefined : preload.take(kind, text);
      if (difference === undefined) preload.describeTo(link);
      else {
        const [frame] = stack.length > 0 ? await link.waitFor(framesOf(stack)) : [];
        link.noteUse(difference, text, frame && { file: frame.file, line: frame.line, column: 0 });
      }
    }
  }

  private rubbish(when: string, cause: string): Error {
    const cut = this.lastLine.length > EXCERPT_LENGTH_MAX ? '…' : '';
    const excerpt = this.lastLine && ` \`${this.lastLine.slice(0, EXCERPT_LENGTH_MAX)}${cut}\``;
    return this.fail(
      `printed a line${excerpt} ${when}, which ${cause}. Logs belong on standard error.`,
    );
  }
}
