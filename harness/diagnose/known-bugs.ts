import { isDeepStrictEqual } from 'node:util';
import { withoutUnusedParts } from '../generate/without-unused-parts.js';
import type { Executor } from '../play/executor.js';
import type { Failure, FailureFacts } from '../play/failure.js';
import { bugKey, failureSchema, looksLike } from '../play/failure.js';
import { confirm } from './confirm.js';
import { explain, withPath } from './explain.js';

const siteKey = ({ file, line, column }: FailureFacts['callSites'][number]) =>
  `${file}:${line}:${column}`;

/** A flaky bug is known by its field or the line that throws. One with neither hides nothing. */
function isSameFlake({ patterns = [], thrownAt }: Failure, bug: FailureFacts): boolean {
  if (bug.thrownAt) return isDeepStrictEqual(thrownAt, bug.thrownAt);
  return bug.pattern !== null && patterns.includes(bug.pattern);
}

/** The bugs that a search goes on past: expected failures, and in a soak all that it has found. */
export class KnownBugs {
  private readonly bugs: FailureFacts[] = [];

  /** @param failure One that has been diagnosed. */
  add(failure: Failure): void {
    this.bugs.push(failureSchema.parse(failure));
  }

  /** @param failure One that has been diagnosed. */
  has(failure: Failure): boolean {
    return this.bugs.some((bug) => bugKey(bug) === bugKey(failure));
  }

  /**
   * What is left of a failure once the known bugs are out of its way, if anything. A common bug
   * fails most scenarios, so this is asked of warm peers, and nothing is shrunk.
   */
  async subtract(executor: Executor, failure: Failure): Promise<Failure | undefined> {
    const { scenario } = failure.trial;
    for (const bug of this.bugs) {
      if (!bug.differences.every((one) => scenario.differences.includes(one))) continue;
      if (bug.kind === 'flaky') {
        if (isSameFlake(withPath(executor.loaded, failure), bug)) return undefined;
        continue;
      }
      const playWith = (differences: string[]) =>
        confirm(
          executor,
          { ...failure.trial, scenario: withoutUnusedParts({ ...scenario, differences }) },
          {
            isolation: bug.differences.includes('history') ? 'instance' : 'warm',
            traceCallSites: true,
          },
        );
      const alone = await playWith(bug.differences);
      if (alone?.property !== bug.property || alone.kind !== bug.kind) continue;
      const seen = await explain(executor, alone, 'brief', true);
      const sites = seen.callSites.map(siteKey);
      const isAtSite = bug.callSites.slice(0, 1).every((site) => sites.includes(siteKey(site)));
      if (!looksLike(seen, bug) || !isAtSite) continue;

      for (const needed of bug.differences) {
        const other = await playWith(scenario.differences.filter((one) => one !== needed));
        if (other) return this.subtract(executor, other);
      }
      // With all its differences on, the trial may have met another bug first.
      if (seen.tick <= failure.tick) return undefined;
    }
    return failure;
  }
}
