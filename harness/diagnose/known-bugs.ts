import { isDeepStrictEqual } from 'node:util';
import { OWN_HASH, type Trial } from '../contract/scenario.js';
import { withoutUnusedParts } from '../generate/without-unused-parts.js';
import type { Executor } from '../play/executor.js';
import type { Failure, FailureFacts } from '../play/failure.js';
import { bugKey, failureSchema, isInCall, looksLike } from '../play/failure.js';
import type { Skim } from '../runtime/skimmer.js';
import { confirm } from './confirm.js';
import { explain, withPath } from './explain.js';

/** What is left of a failure once the known bugs are out of its way. */
export interface Remainder {
  failure?: Failure;
  /** It is a known bug, and the executor's latest play went on past it to the end. */
  isPast?: boolean;
}

/** A play that goes past a known bug stands in for the search's own. */
const AS_IN_SEARCH: Skim = { seeksNewCode: true };

const siteKey = ({ file, line, column }: FailureFacts['callSites'][number]) =>
  `${file}:${line}:${column}`;

/** One with no cause is known by its field or the line that throws. With neither it hides nothing. */
function isSameFlake({ patterns = [], thrownAt }: Failure, bug: FailureFacts): boolean {
  if (bug.thrownAt) return isDeepStrictEqual(thrownAt, bug.thrownAt);
  return (
    patterns.length > 0 &&
    patterns.every((pattern) => bug.patterns?.includes(pattern) ?? pattern === bug.pattern)
  );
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
   * A common bug fails most scenarios, so this is asked of warm peers, and nothing is shrunk.
   *
   * @param trial What is to be checked. The failure may be that of its plain play.
   */
  async subtract(
    executor: Executor,
    failure: Failure | undefined,
    trial = failure?.trial,
  ): Promise<Remainder> {
    if (!failure || !trial) return {};
    const { differences } = trial.scenario;
    const withOnly = (on: string[]): Trial => ({
      ...trial,
      scenario: withoutUnusedParts({ ...trial.scenario, differences: on }),
    });
    // Those that can be turned off go first, or they would stand in the way of the others.
    const possible = this.bugs
      .filter((bug) => bug.differences.every((one) => differences.includes(one)))
      .sort((a, b) => b.differences.length - a.differences.length);
    for (const bug of possible) {
      if (bug.unexplained) {
        if (isSameFlake(withPath(executor.loaded, failure), bug)) return {};
        continue;
      }
      const isolation = bug.differences.includes('history') ? 'instance' : 'warm';
      const play = (changed: Trial, skim?: Skim) =>
        confirm(executor, changed, { isolation, traceCallSites: true, skim });
      const alone = await play(withOnly(bug.differences));
      if (alone?.property !== bug.property || alone.kind !== bug.kind) continue;
      const seen = await explain(executor, alone, 'brief', true);
      const sites = seen.callSites.map(siteKey);
      const isAtSite = bug.callSites.slice(0, 1).every((site) => sites.includes(siteKey(site)));
      const isInField = seen.patterns?.some((pattern) => bug.patterns?.includes(pattern));
      if (!(isInField || looksLike(seen, bug)) || !isAtSite) continue;

      // Whatever else differs on that tick is another bug, unless only known calls can have caused it.
      const kin = possible.filter(({ property }) => property === bug.property);
      const patterns = kin.flatMap((one) => one.patterns ?? []);
      const passedOver = bug.kind === 'blind-spot' ? patterns : [...patterns, OWN_HASH];
      const knownSites = kin.flatMap(({ callSites }) => callSites.map(siteKey));
      const isVouchedFor = sites.length > 0 && sites.every((site) => knownSites.includes(site));
      if (!isVouchedFor && seen.patterns?.some((pattern) => !patterns.includes(pattern))) {
        const rest = await play({ ...withOnly(bug.differences), passedOver });
        if (rest) return { failure: rest };
      }

      for (const needed of bug.differences) {
        const without = withOnly(differences.filter((one) => one !== needed));
        const other = await play(without, AS_IN_SEARCH);
        if (other) return this.subtract(executor, other, without);
      }
      // With all its differences on, the trial may have met another bug first.
      if (seen.tick > failure.tick) continue;
      if (bug.differences.length > 0) return { isPast: true };
      // No difference turns this one off. What differs later may follow from it, and so proves nothing.
      if (isInCall(bug) || trial.passedOver) return {};
      return { isPast: (await play({ ...trial, passedOver }, AS_IN_SEARCH)) === undefined };
    }
    return { failure };
  }
}
