import { plainTrial } from '../contract/property.js';
import type { MatchScript, Scenario, Trial } from '../contract/scenario.js';
import type { Executor, PlayOptions } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
/** A call that is only slow, on a busy machine, must not be taken for a hang. */
export const PATIENCE = 2;

/**
 * Plays a trial, by default in peers that remember nothing, and gives the most basic failure: that
 * of an earlier match by itself, else of the scenario played plainly, else of the trial.
 */
export async function confirm(
  executor: Executor,
  trial: Trial,
  given: Partial<PlayOptions> = {},
): Promise<Failure | undefined> {
  const timeoutMs = executor.timeoutMs * PATIENCE;
  const options: PlayOptions = { isolation: 'process', keepsStates: 'at-end', timeoutMs, ...given };
  const plain = plainTrial(trial);
  for (const candidate of plain.property === trial.property ? [trial] : [plain, trial]) {
    const { failure } = await executor.play(candidate, options);
    if (failure === undefined) continue;
    const { peerError, tick: ticks } = failure;
    if (peerError && !peerError.place && !options.announce) {
      return (await confirm(executor, candidate, { ...options, announce: true })) ?? failure;
    }
    let basic: Scenario | undefined;
    if (peerError?.historyIndex !== undefined) {
      const history = trial.scenario.history.slice(0, peerError.historyIndex + 1);
      const { localCommands = [], ...earlier } = history.pop() as MatchScript;
      const calm = earlier.peers && { network: [], delays: [] };
      basic = { ...trial.scenario, ...earlier, ...calm, localCommands, history };
    } else if (candidate.property !== plain.property && ticks > trial.scenario.ticks) {
      // A repair is followed beyond the scenario's end, where plain play may diverge as well.
      basic = { ...trial.scenario, ticks };
    }
    return (basic && (await confirm(executor, plainTrial(trial, basic), options))) ?? failure;
  }
  return undefined;
}
