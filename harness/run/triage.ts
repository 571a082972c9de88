import { isInputDifference } from '../contract/differences.js';
import type { Violation } from '../contract/property.js';
import type { MatchScript, Scenario } from '../contract/scenario.js';
import type { Trial } from '../contract/trial.js';
import { type Confirmed, confirm } from '../diagnose/confirm.js';
import { flakyFinding } from '../diagnose/explain.js';
import type { Explained } from '../diagnose/shrink/shrink.js';
import { kindOf } from '../diagnose/symptom.js';
import { withoutUnusedParts } from '../generate/without-unused-parts.js';
import type { Outcome, Table } from '../play/table.js';

/** A failure as warm peers showed it. */
export interface Suspect {
  trial: Trial;
  outcome: Outcome;
  /** What those peers had played before it. */
  earlier: readonly Scenario[];
}

/** A failure that new peers repeat, or one that they do not. */
export type Verified = Confirmed | Explained;

function matchesOf({
  seed,
  setup,
  mode,
  ticks,
  commands,
  localCommands,
  history,
}: Scenario): MatchScript[] {
  const plain = commands.map(({ fault: _, ...command }) => command);
  return [...history, { seed, setup, mode, ticks, commands: plain, localCommands }];
}

/** The scenario after the earlier ones, with whichever of their inputs it had off itself. */
function withHistory(scenario: Scenario, earlier: readonly Scenario[]): Scenario {
  const all = [scenario, ...earlier.toReversed()];
  const inputs = all.flatMap(({ differences }) => differences).filter(isInputDifference);
  return withoutUnusedParts({
    ...scenario,
    differences: [...scenario.differences, ...inputs, 'history'],
    frames: all.find(({ frames }) => frames.length > 0)?.frames ?? [],
    history: [...earlier.flatMap(matchesOf), ...scenario.history],
  });
}

/** Undefined where the suspect is no failure: a slow call, or module state that the run allows. */
export async function triage(
  table: Table,
  suspect: Suspect,
  checksHistory: boolean,
): Promise<Verified | undefined> {
  const { trial, outcome, earlier } = suspect;
  const isHang = kindOf(outcome.failure as Violation) === 'hang';
  const alone = await confirm(table, trial, { announce: isHang });
  if (alone) return alone;

  for (const count of new Set([Math.min(1, earlier.length), earlier.length])) {
    if (count === 0) continue;
    const scenario = withHistory(trial.scenario, earlier.slice(-count));
    const confirmed = await confirm(table, { ...trial, scenario }, { announce: isHang });
    if (confirmed) return checksHistory ? confirmed : undefined;
  }
  return isHang ? undefined : { trial, finding: flakyFinding(table, trial, outcome) };
}
