import type { MatchScript, TimedCommand } from '../../contract/scenario.js';
import { COMMAND_LISTS, type CommandList } from '../../load/label-slots.js';
import type { Shrinker } from './shrinker.js';

/** One list of commands in the best trial. */
export interface ListView {
  /** The subject's table that its types come from. */
  table: CommandList;
  get(): readonly TimedCommand[];
  attempt(commands: TimedCommand[]): Promise<boolean>;
}

export function attemptEarlierMatch(
  shrinker: Shrinker,
  index: number,
  change: Partial<MatchScript>,
) {
  const { history } = shrinker.scenario;
  return shrinker.attemptScenario({
    history: history.with(index, { ...history[index], ...change }),
  });
}

export function commandLists(shrinker: Shrinker): ListView[] {
  const own = COMMAND_LISTS.map(
    (table): ListView => ({
      table,
      get: () => shrinker.scenario[table],
      attempt: (commands) => shrinker.attemptScenario({ [table]: commands }),
    }),
  );
  const earlier = shrinker.scenario.history.flatMap((_, index) =>
    (['commands', 'localCommands'] as const).map(
      (table): ListView => ({
        table,
        get: () => shrinker.scenario.history[index][table] ?? [],
        attempt: (commands) => attemptEarlierMatch(shrinker, index, { [table]: commands }),
      }),
    ),
  );
  return [...own, ...earlier];
}
