import type { Scenario } from '../contract/scenario.js';
import type { Trial } from '../contract/trial.js';
import { PeerFailure } from '../drivers/peer-failure.js';
import type { Outcome, PlayOptions, Table } from '../play/table.js';

export interface Confirmed {
  trial: Trial;
  outcome: Outcome;
  /** How it was played, for playing it again. */
  options: PlayOptions;
}

/** A call that is only slow, on a busy machine, must not be taken for a hang. */
const PATIENCE = 2;

/** The scenario as a trial of the first property: no snapshot and no fault. */
export function plainTrial(table: Table, trial: Trial, scenario: Scenario = trial.scenario): Trial {
  const commands = scenario.commands.map(({ fault: _, ...command }) => command);
  const property = table.loaded.properties[0].name;
  return { ...trial, property, plan: undefined, scenario: { ...scenario, commands, faults: [] } };
}

/**
 * Plays a trial in peers that remember nothing, and gives the most basic trial that fails: an
 * earlier match that fails by itself, else the scenario played plainly, else the trial itself.
 */
export async function confirm(
  table: Table,
  trial: Trial,
  { isolation = 'process', ...more }: Partial<PlayOptions> = {},
): Promise<Confirmed | undefined> {
  const options = { ...more, isolation, timeoutMs: table.timeoutMs * PATIENCE };
  const plain = plainTrial(table, trial);
  for (const candidate of plain.property === trial.property ? [trial] : [plain, trial]) {
    const outcome = await table.play(candidate, options);
    const { failure } = outcome;
    if (failure === undefined) continue;
    if (failure instanceof PeerFailure && !failure.details.place && !options.announce) {
      return confirm(table, candidate, { ...options, announce: true });
    }
    if (failure instanceof PeerFailure && failure.historyIndex !== undefined) {
      const { history } = trial.scenario;
      const earlier = {
        ...trial.scenario,
        ...history[failure.historyIndex],
        localCommands: history[failure.historyIndex].localCommands ?? [],
        history: history.slice(0, failure.historyIndex),
      };
      const alone = await confirm(table, plainTrial(table, trial, earlier), options);
      if (alone) return alone;
    }
    // A repair is followed beyond the scenario's end, where plain play may diverge as well.
    const ticks =
      failure instanceof PeerFailure ? (failure.details.place?.tick ?? 0) : failure.tick;
    if (candidate.property !== plain.property && ticks > trial.scenario.ticks) {
      const longer = await confirm(
        table,
        { ...plain, scenario: { ...plain.scenario, ticks } },
        options,
      );
      if (longer) return longer;
    }
    return { trial: candidate, outcome, options };
  }
  return undefined;
}
