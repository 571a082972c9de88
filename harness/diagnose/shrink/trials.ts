// What the passes know of a trial: its size, its lists, its ticks, and what makes it whole.
import { mapLeaves } from '../../contract/map-leaves.js';
import {
  commandCount,
  type MatchScript,
  type Scenario,
  type TimedCommand,
  type Trial,
  withScenario,
} from '../../contract/scenario.js';
import { fitNetwork, sessionOf } from '../../contract/session.js';
import { COMMAND_LISTS, type CommandList, isInput } from '../../contract/subject.js';
import { withoutUnusedParts } from '../../generate/without-unused-parts.js';
import { danglingLabels } from '../../load/label-slots.js';
import type { LoadedSubject } from '../../load/load-subject.js';

const sum = (numbers: number[]) => numbers.reduce((total, one) => total + one, 0);

export const ticksIn = (scenario: Scenario) =>
  sum([scenario, ...scenario.history].map(({ ticks }) => ticks));

export const partsOf = (plan: unknown) => Object.keys(Object(plan)).length;

/** First what there is to understand, and then how long it takes. Values are for their arbitraries to order. */
function sizeOf({ scenario, plan, engine }: Trial, which: 'whole' | 'in its parts'): number[] {
  const { peers = 2, network = [] } = scenario;
  const parts = [
    peers,
    network.length + scenario.differences.length + (engine ? 1 : 0),
    scenario.history.length,
    commandCount(scenario) + scenario.faults.length,
  ];
  if (which === 'in its parts') return parts;
  const ticks = COMMAND_LISTS.flatMap((list) => scenario[list].map(({ tick }) => tick));
  const outages = network.map(({ ticks = 0, by = 0 }) => ticks + by);
  return [...parts, partsOf(plan), sum(outages), ticksIn(scenario), sum(ticks)];
}

/** The one order of trials. */
export function isLarger(one: Trial, other: Trial, which: 'whole' | 'in its parts' = 'whole') {
  const [own, theirs] = [sizeOf(one, which), sizeOf(other, which)];
  const at = own.findIndex((size, place) => size !== theirs[place]);
  return at >= 0 && own[at] > theirs[at];
}

/** One list of commands in a trial. */
export interface ListView {
  /** The subject's table that its types come from. */
  table: CommandList;
  matchIn(trial: Trial): MatchScript;
  get(trial: Trial): readonly TimedCommand[];
  /** @param ticks A new length for its match. */
  with(trial: Trial, commands: TimedCommand[], ticks?: number): Trial;
}

export function withEarlierMatch(trial: Trial, index: number, change: Partial<MatchScript>): Trial {
  const history = trial.scenario.history.with(index, {
    ...trial.scenario.history[index],
    ...change,
  });
  return withScenario(trial, { history });
}

export function commandLists({ history }: Scenario): ListView[] {
  const own = COMMAND_LISTS.map(
    (table): ListView => ({
      table,
      matchIn: ({ scenario }) => scenario,
      get: ({ scenario }) => scenario[table],
      with: (trial, commands, ticks = trial.scenario.ticks) =>
        withScenario(trial, { ticks, [table]: commands }),
    }),
  );
  const earlier = history.flatMap((_, index) =>
    (['commands', 'localCommands'] as const).map(
      (table): ListView => ({
        table,
        matchIn: ({ scenario }) => scenario.history[index],
        get: ({ scenario }) => scenario.history[index][table] ?? [],
        with: (trial, commands, ticks = trial.scenario.history[index].ticks) =>
          withEarlierMatch(trial, index, { ticks, [table]: commands }),
      }),
    ),
  );
  return [...own, ...earlier];
}

const TICK_SLOT = /\/(tick|[^/]*Tick)$/;

/** A plan with each of its ticks replaced. */
export function mapPlanTicks(plan: unknown, move: (tick: number) => number): unknown {
  return mapLeaves(plan, (leaf, slot) =>
    typeof leaf === 'number' && TICK_SLOT.test(slot) ? move(leaf) : leaf,
  );
}

export function planTicks(plan: unknown): number[] {
  const ticks: number[] = [];
  mapPlanTicks(plan, (tick) => ticks.push(tick));
  return ticks;
}

/** The commands that share their tick with an earlier move. */
function secondMoves({ subject }: LoadedSubject, { commands }: MatchScript): TimedCommand[] {
  const moves = commands.filter((command) => !isInput(subject, command));
  return moves.filter(({ tick }, place) => tick === moves[place - 1]?.tick);
}

/**
 * Drops what a cut has orphaned, so that a candidate is a trial that could have been generated.
 *
 * @param first The trial that shrinking started from.
 */
export function tidy(trial: Trial, loaded: LoadedSubject, first: Trial): Trial {
  // A turn-based game has one move on a tick, unless a recorded match had several from the start.
  const isPaced = loaded.subject.legalCommands && secondMoves(loaded, first.scenario).length === 0;
  const tidyMatch = <Match extends MatchScript & Partial<Pick<Scenario, CommandList>>>(
    match: Match,
  ) => {
    const dangling = danglingLabels(match, loaded.labels);
    const crowded = new Set(isPaced ? secondMoves(loaded, match) : []);
    const stays = (command: TimedCommand) =>
      command.tick <= match.ticks && !dangling.has(command) && !crowded.has(command);
    const lists = COMMAND_LISTS.filter((list) => list in match).map((list) => [
      list,
      match[list]?.filter(stays),
    ]);
    return { ...match, ...Object.fromEntries(lists) } as Match;
  };
  const network = trial.scenario.network && fitNetwork(sessionOf(loaded.subject), trial.scenario);
  const scenario = tidyMatch(withoutUnusedParts({ ...trial.scenario, network }));
  return {
    ...trial,
    scenario: { ...scenario, history: scenario.history.map(tidyMatch) },
    plan: mapPlanTicks(trial.plan, (tick) => Math.min(tick, scenario.ticks)),
  };
}
