// Has a first peer rule on a trial's commands, for whatever makes, changes or reads a trial.
import type { MatchScript, Scenario, TimedCommand, Trial } from '../contract/scenario.js';
import { withoutFaults } from '../contract/scenario.js';
import { fitNetwork, sessionOf } from '../contract/session.js';
import { ranElsewhere } from '../instrument/coverage.js';
import { checkCallOfFailure } from '../runtime/legal.js';
import type { Executor } from './executor.js';
import type { Rulings } from './player.js';

async function ruleOnMatch(
  executor: Executor,
  trial: Trial,
  match: MatchScript,
  isRefereed: boolean,
  isSlow = false,
) {
  const commands = withoutFaults(match.commands);
  const scenario = { ...trial.scenario, network: [], ...match, commands, differences: [] };
  let rulings: Rulings = new Map();
  // In peers of its own, so that the history of the others stays as the trial says.
  const referee = executor.assistant('referee');
  const { failure, endTick, branches } = await referee.lead(
    { ...trial, engine: undefined, scenario },
    { isolation: 'warm', observesFromTick: Infinity, isRefereed, announce: isSlow },
    async (played) => {
      ({ rulings } = played.players[0]);
      for (let tick = 1; isSlow && tick < match.ticks; tick++) await played.advanceTo(tick);
      await played.advanceTo(match.ticks);
    },
  );
  const { subject, bundlePath } = executor.loaded;
  const elsewhere = ranElsewhere.get(bundlePath) ?? [];
  for (const counter of subject.legalCommands ? branches : []) elsewhere[counter] ||= 1;
  // A peer that fails takes its stretch's rulings with it, so then each tick is a stretch.
  if (failure && !isSlow) return ruleOnMatch(executor, trial, match, isRefereed, true);
  if (failure) checkCallOfFailure(failure.system, failure.tick, `${failure.peerError?.message}`);
  const illegal: TimedCommand[] = [];
  const legal = match.commands.flatMap((command, place) => {
    const { orElse, ...plain } = command;
    if (!rulings.has(commands[place])) return orElse ? (command.type ? plain : []) : command;
    illegal.push(command);
    return rulings.get(commands[place]) ?? [];
  });
  return { commands: legal, illegal, endTick };
}

/** The commands of a match that a game without `legalCommands` refuses, or only queues. */
export async function refusedIn(executor: Executor, trial: Trial, match: MatchScript) {
  return new Set((await ruleOnMatch(executor, trial, match, true)).illegal);
}

async function mapMatches(
  scenario: Scenario,
  change: (match: MatchScript) => Promise<Partial<MatchScript>>,
): Promise<Scenario> {
  const history: MatchScript[] = [];
  for (const earlier of scenario.history) history.push({ ...earlier, ...(await change(earlier)) });
  return { ...scenario, ...(await change(scenario)), history };
}

/** The trial with each illegal command left out or replaced, and those commands. */
export async function withLegalMoves(executor: Executor, trial: Trial) {
  const illegal: TimedCommand[] = [];
  if (!executor.loaded.subject.legalCommands) return { trial, illegal };
  const scenario = await mapMatches(trial.scenario, async (match) => {
    const ruled = await ruleOnMatch(executor, trial, match, true);
    for (const command of ruled.illegal) illegal.push(command);
    return { commands: ruled.commands };
  });
  return { trial: { ...trial, scenario }, illegal };
}

/** A generated scenario as the game plays it: with legal moves for its choices, and up to its end. */
export async function playedOut(executor: Executor, trial: Trial): Promise<Scenario> {
  const { legalCommands, isOver } = executor.loaded.subject;
  if (!legalCommands && !isOver) return trial.scenario;
  const played = await mapMatches(trial.scenario, async (match) => {
    const { commands, endTick: ticks = match.ticks } = await ruleOnMatch(
      executor,
      trial,
      match,
      legalCommands !== undefined,
    );
    const untilEnd = (list: TimedCommand[] = []) => list.filter(({ tick }) => tick <= ticks);
    return { ticks, commands: untilEnd(commands), localCommands: untilEnd(match.localCommands) };
  });
  return {
    ...played,
    network: played.network && fitNetwork(sessionOf(executor.loaded.subject), played),
  };
}
