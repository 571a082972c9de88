import type { Trial } from '../harness/contract/scenario.js';
import { meetRequirements, misfit, misfitError } from '../harness/corpus/open-case.js';
import type { StoredCase } from '../harness/corpus/read-cases.js';
import { findEngine } from '../harness/drivers/find-engine.js';
import type { PlayableSubject } from '../harness/play/executor.js';
import { InputError } from '../harness/plumbing/input-error.js';
import type { Load } from './workbench.js';

interface OpenCases {
  loaded: PlayableSubject;
  trials: Map<StoredCase, Trial>;
}

/** Loads the subjects that the cases name, and refuses any case that cannot be played here. */
export async function openCases(
  cases: readonly StoredCase[],
  load: Load,
  program: string | undefined,
): Promise<OpenCases[]> {
  const opened: OpenCases[] = [];
  const keyOf = ({ source, against }: StoredCase) => JSON.stringify([source, against]);
  for (const key of new Set(cases.map(keyOf))) {
    const own = cases.filter((stored) => keyOf(stored) === key);
    const loaded = await load(own[0].source, own[0].against).catch((error) => {
      throw error instanceof InputError
        ? new InputError(`${own[0].path}: ${error.message}`)
        : error;
    });
    const engine = program ? await findEngine(program, loaded.driver) : undefined;
    const trials = new Map<StoredCase, Trial>();
    for (const stored of own) {
      const reason = misfit(loaded, stored.trial);
      if (reason) throw misfitError(stored, reason);
      const trial = await meetRequirements(stored, loaded.driver, engine);
      if ('missing' in trial) {
        const hint =
          trial.missing[0] === stored.data.requires?.engine
            ? ' Name the engine with --engine.'
            : '';
        throw new InputError(
          `${stored.path}: requires ${trial.missing.join(', ')}, which is not installed, or not on the PATH.${hint}`,
        );
      }
      trials.set(stored, trial);
    }
    opened.push({ loaded, trials });
  }
  return opened;
}
