import type { PropertyReport } from './report-schema.js';

interface Found {
  /** The property that it is a failure of. */
  property: string;
  search?: { property: string; scenario: number };
}

/**
 * One failure for each property, whichever worker or shard met it: the first scenario on which
 * each search failed, and of searches that met the same plain divergence, the first in order.
 */
export function winningFailures<Failure extends Found>(
  failures: readonly Failure[],
  searches: readonly Pick<PropertyReport, 'name' | 'failedScenario'>[],
): Failure[] {
  const firsts = searches.flatMap(
    ({ name, failedScenario }) =>
      failures.find(
        ({ search }) => search?.property === name && search.scenario === failedScenario,
      ) ?? [],
  );
  return firsts.filter(
    (failure) => failure === firsts.find(({ property }) => property === failure.property),
  );
}
