import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { toTagged } from '../contract/tagged-json.js';
import { casePathsIn } from '../corpus/read-cases.js';
import { subjectFolder } from '../corpus/save-case.js';
import { findProgram } from '../drivers/find-engine.js';
import { digestSources } from '../load/digest-sources.js';
import type { LoadedSubject } from '../load/loaded-subject.js';
import { withTable } from '../play/table.js';
import { DistinctFailures } from './distinct-failures.js';
import { inLanes } from './lanes.js';
import { reduce } from './reduce.js';
import type { Failure, PropertyReport, Totals } from './report-schema.js';
import { Search } from './search.js';
import type { RunSettings } from './settings.js';
import { sumTotals } from './totals.js';
import { trialAt } from './trial-at.js';
import { winningFailures } from './winning-failures.js';

interface Searched {
  properties: PropertyReport[];
  failures: Failure[];
  totals: Totals;
}

const FINGERPRINT_SCENARIOS = 10;

function earlyTrial(loaded: LoadedSubject, settings: RunSettings, index: number) {
  const batch = {
    property: loaded.properties[0].name,
    number: 0,
    firstScenario: 0,
    endScenario: 1,
  };
  return trialAt(loaded, settings, [], batch, index);
}

/** Equal for runs whose shards may be merged. */
export function fingerprintOf(loaded: LoadedSubject, settings: RunSettings): string {
  const { runs, soakMs, properties, differences, defect, exact, engine } = settings;
  const scenarios = Array.from(
    { length: FINGERPRINT_SCENARIOS },
    (_, index) => earlyTrial(loaded, settings, index).scenario,
  );
  const run = [runs, soakMs, properties, differences, defect, exact, engine?.name, scenarios];
  return createHash('sha256')
    .update(JSON.stringify(toTagged(run)))
    .update(digestSources(loaded.bundlePath).join())
    .digest('hex')
    .slice(0, 16);
}

/** None if the first scenario's simulation cannot be created, which the search then reports. */
async function methodsOf(loaded: LoadedSubject, settings: RunSettings): Promise<readonly string[]> {
  const first = earlyTrial(loaded, settings, 0);
  const trial = { ...first, engine: undefined, scenario: { ...first.scenario, differences: [] } };
  const { methods } = await withTable(loaded, settings.timeoutMs, (table) =>
    table.use(trial, { isolation: 'process', timeoutMs: 2 * settings.timeoutMs }, async (peers) => {
      await peers.start(trial.scenario);
      return undefined;
    }),
  );
  return methods;
}

/** Property → why it cannot be checked. */
function obstaclesOf(loaded: LoadedSubject, methods: readonly string[], missingPrograms: string[]) {
  const has = (method: string) => methods.includes(method);
  return new Map(
    loaded.properties.map(({ name, needs }) => {
      if (missingPrograms.length > 0)
        return [name, `needs ${missingPrograms.join(', ')} on the PATH`];
      const missing = needs?.(has).filter((method) => !has(method)) ?? [];
      if (missing.length === 0) return [name, undefined];
      return [
        name,
        methods.length > 0
          ? `needs ${missing.join('() and ')}()`
          : 'no simulation could be created',
      ];
    }),
  );
}

async function discardCases(failures: Failure[], spared: (string | null)[]): Promise<void> {
  for (const { case: path } of failures) {
    if (path !== null && !spared.includes(path)) await rm(path, { force: true });
  }
}

/** Searches each chosen property that the subject supports, and shrinks and saves what fails. */
export async function searchSubject(loaded: LoadedSubject, given: RunSettings): Promise<Searched> {
  const missingPrograms = (loaded.subject.requires ?? []).filter(
    (program) => !findProgram(program),
  );
  const methods = missingPrograms.length > 0 ? [] : await methodsOf(loaded, given);
  // Whichever property was asked for, a simulation that cannot be created is the first one's failure.
  const cannotCreate = methods.length === 0 && missingPrograms.length === 0;
  const names = cannotCreate ? [loaded.properties[0].name, ...given.properties] : given.properties;
  const asked = { ...given, properties: [...new Set(names)] };
  const obstacles = obstaclesOf(loaded, methods, missingPrograms);
  const settings = {
    ...asked,
    properties: asked.properties.filter((name) => !obstacles.get(name)),
  };
  const soak = settings.soakMs === undefined ? undefined : new DistinctFailures(settings);
  const search = new Search(loaded, settings, methods, soak);
  await search.run();

  const totals = asked.properties.map((name) => search.totalsFor(name));
  const properties = asked.properties.map(
    (name, index): PropertyReport => ({
      name,
      status: 'skipped',
      reason: obstacles.get(name),
      runs: totals[index].runs,
      ticksCompared: totals[index].ticksCompared,
      failedScenario: search.firstFailures.get(name)?.search.scenario,
      injectsFaults: loaded.properties.some(
        (property) => property.name === name && property.injectsFaults === true,
      ),
    }),
  );

  const firsts = settings.properties.flatMap((name) => search.firstFailures.get(name) ?? []);
  const lowest = firsts.toSorted((a, b) => a.search.scenario - b.search.scenario).slice(0, 1);
  // Which of a shard's failures win is known only once all shards are merged.
  const winners = settings.stopAtFirst
    ? lowest
    : settings.shard
      ? firsts
      : winningFailures(firsts, properties);
  const failures: Failure[] = [];
  const { corpus } = settings;
  const stored =
    corpus === undefined ? [] : await casePathsIn(subjectFolder(corpus, loaded.subject.name));
  await inLanes(loaded, settings, winners.entries(), async ([index, found], table) => {
    table.close();
    failures[index] = await reduce(table, found, settings);
  });
  // Shrinking can show that the failures of several properties are one plain divergence.
  const kept = settings.shard ? failures : winningFailures(failures, properties);
  await discardCases(
    failures.filter((failure) => !kept.includes(failure)),
    [...stored, ...kept.map((failure) => failure.case)],
  );
  return { properties, failures: soak?.failures ?? kept, totals: sumTotals(totals) };
}
