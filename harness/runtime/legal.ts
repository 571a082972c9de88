// What is legal is decided here, by the peer that leads, as each command's turn comes. A subject with
// `legalCommands` is asked. Any other game is taken to refuse a command that leaves its state as it was.
import type { Choice, TimedCommand } from '../contract/scenario.js';
import type { Command, Simulation } from '../contract/simulation.js';
import { storable, toTagged } from '../contract/tagged-json.js';
import { scramble } from '../differences/shim.js';
import { InputError } from '../plumbing/input-error.js';
import { showValue } from '../state/show-value.js';
import { digestState } from '../state/state-reader.js';
import type { Pending } from './eagerly.js';
import type { ModuleInstance, Observer } from './observer.js';
import type { Ruling } from './protocol.js';
import { STAGE } from './tick.js';

/** How often a type may be chosen, against the others: rarely, usually or mostly. */
const LIKINGS = [1, 4, 4, 16];

function hashOf(text: string, seed: number): number {
  let hash = seed;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return scramble(hash) >>> 0;
}

const stored = ({ type, args }: Command): Command => ({
  type,
  args: storable(args, `legalCommands(): ${type}`),
});

/**
 * A choice ranks the moves by what they are, and not by their place in the list. So a choice that is
 * made again plays the same move if it can, and else its next favourite, which leads to repetition.
 */
function choose(legal: readonly Command[], { taste, draw }: Choice): Command {
  // Each type gets its share, however many forms it has: one way to pass, fifty to move.
  const types = [...new Set(legal.map(({ type }) => type))].flatMap((type) =>
    Array<string>(LIKINGS[hashOf(type, taste) % LIKINGS.length]).fill(type),
  );
  const type = types[(scramble(draw) >>> 0) % types.length];
  const moves = legal.filter((move) => move.type === type).map(stored);
  const ranks = moves.map(({ args }) => hashOf(JSON.stringify(toTagged(args)), draw));
  return moves[ranks.indexOf(ranks.reduce((a, b) => Math.max(a, b)))];
}

/** The command itself if it is legal. Else the move that takes its place, if there is one. */
function ruleOn(command: TimedCommand, legal: readonly Command[]): Command | undefined {
  const digestOf = ({ args }: Command) => digestState(args, { exact: false }).digest;
  const rivals = legal.filter(({ type }) => type === command.type);
  const wanted = rivals.length > 0 ? digestOf(command) : undefined;
  if (rivals.some((move) => digestOf(stored(move)) === wanted)) return command;
  return command.orElse && legal.length > 0 ? choose(legal, command.orElse) : undefined;
}

function checkLegalCommands(commands: unknown): readonly Command[] {
  const wrong = Array.isArray(commands)
    ? commands.filter((one) => typeof one?.type !== 'string')
    : [commands];
  if (wrong.length === 0) return commands as Command[];
  throw new InputError(
    `legalCommands() must return a list of { type, args }, not ${showValue(wrong[0]).text}.`,
  );
}

/** No comparison would meet a throw or a hang in `legalCommands`, so it is bad input. */
export function checkCallOfFailure(system: string | undefined, tick: number, message: string) {
  if (system === 'legalCommands')
    throw new InputError(`legalCommands() failed on tick ${tick} of a match: ${message}`);
}

/** The match that is refereed. */
interface Refereed {
  readonly simulation: Simulation;
  readonly observer: Observer;
  readonly hasEnded: boolean;
  enter(system: string, order: number): Pending;
  apply(command: Command): Pending;
}

export class Referee {
  /** Those that have not been taken yet. */
  readonly rulings: Ruling[] = [];
  /** The state's digest, if it has been made since the last call into the game. */
  knownDigest: number | undefined;
  private readonly groupsDone = new Set<number | undefined>();

  constructor(
    private readonly match: Refereed,
    private readonly instance: ModuleInstance,
  ) {}

  /** Applies a command, or what takes its place. */
  apply(command: TimedCommand, place: number): Generator<unknown, void> {
    const isAsked = this.instance.subject.legalCommands !== undefined;
    return isAsked ? this.ask(command, place) : this.watch(command, place);
  }

  private *ask(command: TimedCommand, place: number): Generator<unknown, void> {
    const { match } = this;
    const { subject, heartbeat } = this.instance;
    yield match.enter('legalCommands', STAGE.observe + 2);
    const legal = match.hasEnded ? [] : yield subject.legalCommands?.(match.simulation);
    const instead = ruleOn(command, checkLegalCommands(legal));
    if (instead !== command) {
      heartbeat.place.ruling = { place, instead };
      this.rulings.push(heartbeat.place.ruling);
    }
    if (instead) yield match.apply(instead);
  }

  /** The game may only have queued it, so whoever leaves such a command out must play to make sure. */
  private *watch(command: TimedCommand, place: number): Generator<unknown, void> {
    const { match } = this;
    const refusal = { place, instead: undefined };
    if (this.groupsDone.has(command.group)) return void this.rulings.push(refusal);
    const before = this.knownDigest ?? (yield match.observer.digestInMidTick());
    if (!match.hasEnded) yield match.apply(command);
    this.knownDigest = (yield match.observer.digestInMidTick()) as number | undefined;
    if (before !== undefined && before === this.knownDigest) this.rulings.push(refusal);
    else if (command.group !== undefined) this.groupsDone.add(command.group);
  }
}
