// What is legal is decided here, by the peer that leads, as each command's turn comes.
import type { Choice, TimedCommand } from '../contract/scenario.js';
import type { Command } from '../contract/simulation.js';
import { storable, toTagged } from '../contract/tagged-json.js';
import { scramble } from '../differences/shim.js';
import { digestState } from '../state/state-reader.js';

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
export function ruleOn(command: TimedCommand, legal: readonly Command[]): Command | undefined {
  const digestOf = ({ args }: Command) => digestState(args, { exact: false }).digest;
  const rivals = legal.filter(({ type }) => type === command.type);
  const wanted = rivals.length > 0 ? digestOf(command) : undefined;
  if (rivals.some((move) => digestOf(stored(move)) === wanted)) return command;
  return command.orElse && legal.length > 0 ? choose(legal, command.orElse) : undefined;
}
