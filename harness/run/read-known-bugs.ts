import { tolerates } from '../contract/subject.js';
import { meetRequirements, misfit } from '../corpus/open-case.js';
import { readCase } from '../corpus/read-cases.js';
import { confirm } from '../diagnose/confirm.js';
import { diagnoseAsItStands } from '../diagnose/diagnose.js';
import { KnownBugs } from '../diagnose/known-bugs.js';
import type { PlayableSubject } from '../play/executor.js';
import { withExecutor } from '../play/executor.js';
import { failureOf, isInCall } from '../play/failure.js';
import type { RunSettings } from './settings.js';

/** The bugs that a team has chosen to live with: expected failures that the subject should not have. */
export async function readKnownBugs(
  loaded: PlayableSubject,
  paths: string[],
  settings: RunSettings,
) {
  const known = new KnownBugs();
  await withExecutor(loaded, settings.timeoutMs, async (executor) => {
    for (const path of paths) {
      // The replay of the corpus is what refuses a case that is damaged or does not fit.
      const stored = await readCase(path).catch(() => undefined);
      if (stored?.data.expect !== 'fail' || stored.data.defect !== undefined) continue;
      if (!tolerates(loaded.subject, stored.data.differences) || misfit(loaded, stored.trial))
        continue;
      const { failure: recorded, requires } = stored.data;
      if (requires?.engine !== undefined && requires.engine !== settings.engine?.name) continue;
      const trial = await meetRequirements(
        stored,
        loaded.driver,
        requires?.engine ? settings.engine : undefined,
      );
      if ('missing' in trial) continue;
      if (recorded?.kind === 'flaky') {
        known.add(failureOf(trial, recorded));
        continue;
      }
      const confirmed = await confirm(executor, trial, { announce: recorded?.kind === 'hang' });
      if (!confirmed) continue;
      // A throw's line moves with every edit, so only its call can tell that it is the one that was seen.
      if (isInCall(confirmed) && recorded && confirmed.system !== recorded.system) continue;
      const bug = await diagnoseAsItStands(executor, confirmed);
      // What differs beside the recorded fields, or in their place, is a bug that has come since.
      const { pattern = null, patterns } = recorded?.patterns ? recorded : bug;
      known.add({ ...bug, pattern, patterns });
    }
  });
  return known;
}
