import { InputError } from '../../plumbing/input-error.js';
import { LineError } from '../../plumbing/json-lines/line-error.js';
import { parseLine } from '../../plumbing/json-lines/parse-line.js';
import { stringifyLine } from '../../plumbing/json-lines/stringify-line.js';
import { plainText } from '../../plumbing/text.js';
import { type Launch, ProgramProcess } from './program-process.js';

const PROTOCOL = 1;
const OPTIONAL_METHODS = [
  'hash',
  'snapshot',
  'restore',
  'frame',
  'applyLocal',
  'injectFault',
  'dispose',
] as const;
const EXCERPT_LENGTH_MAX = 120;
const LOG_LINES_MAX = 10;

export type OptionalMethod = (typeof OPTIONAL_METHODS)[number];
export type Message = Record<string, unknown>;

/** Takes a line that comes before a call's answer, or returns false if it is no event. */
export type EventListener = (message: Message) => boolean;

/** The protocol, spoken with one program. Any failure stops the program. */
export class Connection {
  methods: readonly OptionalMethod[] = [];
  private isGreeted = false;
  private lastLine = '';

  private constructor(
    private readonly file: string,
    readonly process: ProgramProcess,
  ) {}

  /** Starts the program and reads its greeting. */
  static async open(launch: Launch): Promise<Connection> {
    let started: ProgramProcess;
    try {
      started = new ProgramProcess(launch);
    } catch (error) {
      // Node throws some failures to start, and reports the others as events.
      const cause = (error as Error).message;
      throw new InputError(plainText(`The program ${launch.file} cannot be started: ${cause}.`));
    }
    const connection = new Connection(launch.file, started);
    await connection.readGreeting();
    return connection;
  }

  /** Resolves to the answer's `result`. */
  async call(call: string, fields: Message, onEvent: EventListener): Promise<unknown> {
    this.process.write(stringifyLine({ call, ...fields }));
    const when = `during "${call}"`;
    for (;;) {
      const message = await this.read(when);
      if (message.done === call) return message.result;
      if (typeof message.error === 'string') throw this.fail(`failed ${when}: ${message.error}`);
      if (!onEvent(message)) throw this.rubbish(when, `is neither {"done":"${call}"} nor an event`);
    }
  }

  /** Before the greeting the set-up is at fault; after it, the scenario may be. */
  fail(what: string): Error {
    const log = this.process.log.split(/\r?\n/).filter(Boolean).slice(-LOG_LINES_MAX);
    this.process.stop();
    const lines = [`The program ${this.file} ${what}`];
    if (log.length > 0) lines.push('Its standard error ends:', ...log.map((line) => `  ${line}`));
    return new (this.isGreeted ? Error : InputError)(lines.map(plainText).join('\n'));
  }

  private async readGreeting(): Promise<void> {
    const when = 'before its greeting';
    const { protocol, methods = [] } = await this.read(when);
    if (typeof protocol === 'number' && protocol > PROTOCOL) {
      throw this.fail(
        `speaks protocol ${protocol}, but this lockcheck speaks ${PROTOCOL}: upgrade lockcheck.`,
      );
    }
    if (protocol !== PROTOCOL || !Array.isArray(methods)) {
      throw this.rubbish(when, `is not like {"protocol":${PROTOCOL},"methods":["hash"]}`);
    }
    const unknown = methods.filter((method) => !OPTIONAL_METHODS.includes(method));
    if (unknown.length > 0) {
      const known = OPTIONAL_METHODS.join(', ');
      throw this.fail(`offers ${stringifyLine(unknown)}, but the optional methods are ${known}.`);
    }
    this.methods = methods;
    this.isGreeted = true;
  }

  private async read(when: string): Promise<Message> {
    try {
      this.lastLine = '';
      this.lastLine = (await this.process.read()) ?? '';
      if (this.lastLine !== '') return Object(parseLine(this.lastLine));
    } catch (error) {
      throw error instanceof LineError ? this.rubbish(when, error.message) : error;
    }
    const ending = await this.process.ending();
    throw this.fail(this.process.hasStarted ? `${ending} ${when}.` : `${ending}.`);
  }

  private rubbish(when: string, cause: string): Error {
    const cut = this.lastLine.length > EXCERPT_LENGTH_MAX ? '…' : '';
    const excerpt = this.lastLine && ` \`${this.lastLine.slice(0, EXCERPT_LENGTH_MAX)}${cut}\``;
    return this.fail(
      `printed a line${excerpt} ${when}, which ${cause}. Logs belong on standard error.`,
    );
  }
}
