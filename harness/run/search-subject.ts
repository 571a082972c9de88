import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { IS_NATIVE } from '../contract/driver-link.js';
import type { Property } from '../contract/property.js';
import { PLAIN_PROPERTY } from '../contract/property.js';
import type { MatchScript, Trial } from '../contract/scenario.js';
import { toTagged } from '../contract/tagged-json.js';
import { PATIENCE } from '../diagnose/confirm.js';
import { KnownBugs } from '../diagnose/known-bugs.js';
import { findProgram } from '../drivers/find-engine.js';
import { BlindSource } from '../generate/blind.js';
import { GuidedSource } from '../generate/guided.js';
import { RecordedSource } from '../generate/recorded.js';
import { TrialBuilder } from '../generate/trial-builder.js';
import type { Batch, TrialSource } from '../generate/trial-source.js';
import { digestSources } from '../load/digest-sources.js';
import { propertyNamed } from '../load/load-subject.js';
import type { PlayableSubject } from '../play/executor.js';
import { withExecutor } from '../play/executor.js';
import type { SourceName } from './batches.js';
import { batchesOf, exploreBudgetOf } from './batches.js';
import { readRecordings } from './read-recordings.js';
import type { PropertyReport } from './report-schema.js';
import type { Job } from './run-loop.js';
import { RunLoop } from './run-loop.js';
import type { RunSettings } from './settings.js';
import { sumTotals } from './totals.js';
import { inReportOrder } from './verdict.js';

const EARLY_SCENARIOS = 10;

function earlyTrial(loaded: PlayableSubject, settings: RunSettings, scenario: number): Trial {
  const batch = { number: 0, firstScenario: 0, endScenario: 1 };
  return new TrialBuilder(loaded, settings, []).trialAt(batch, PLAIN_PROPERTY, scenario);
}

/** Equal for runs whose shards may be merged. */
export function fingerprintOf(loaded: PlayableSubject, settings: RunSettings): string {
  const { runs, soakMs, properties, differences, defect, exact, engine, explore, from } = settings;
  const scenarios = Array.from(
    { length: EARLY_SCENARIOS },
    (_, index) => earlyTrial(loaded, settings, index).scenario,
  );
  const run = [
    runs,
    soakMs,
    explore,
    from.map((path) => basename(path)),
    properties,
    differences,
    defect,
    exact,
    engine?.name,
    scenarios,
  ];
  return createHash('sha256')
    .update(JSON.stringify(toTagged(run)))
    .update(digestSources(loaded.bundlePath).join())
    .digest('hex')
    .slice(0, 16);
}

/** None if no early scenario's simulation can be created, which the search then reports. */
function methodsOf(loaded: PlayableSubject, settings: RunSettings): Promise<readonly string[]> {
  return withExecutor(loaded, PATIENCE * settings.timeoutMs, async (executor) => {
    for (let scenario = 0; scenario < EARLY_SCENARIOS; scenario++) {
      const { methods, failure } = await executor.alone(
        earlyTrial(loaded, settings, scenario),
        async () => {},
      );
      if (methods.length > 0 || failure?.kind === 'hang') return methods;
    }
    return [];
  });
}

/** Why a property cannot be checked, if it cannot. */
function obstacleTo({ needs }: Property, methods: readonly string[]): string | undefined {
  const has = (method: string) => methods.includes(method);
  const missing = needs?.(has).filter((method) => !has(method)) ?? [];
  if (missing.length === 0) return undefined;
  return methods.length > 0
    ? `needs ${missing.join('() and ')}()`
    : 'no simulation could be created';
}

function* jobsOf(
  loaded: PlayableSubject,
  settings: RunSettings,
  methods: readonly string[],
  recordings: MatchScript[],
): Generator<Job> {
  const builder = new TrialBuilder(loaded, settings, methods);
  const sources = new Map<SourceName, TrialSource>([
    ['blind', new BlindSource(builder)],
    ['recorded', new RecordedSource(builder, recordings)],
  ]);
  const budgetOf = (batch: Batch) => exploreBudgetOf(settings, batch);
  for (const { source: name, ...batch } of batchesOf(settings, recordings.length)) {
    const source = sources.get(name) ?? new GuidedSource(builder, budgetOf, recordings);
    sources.set(name, source);
    yield { batch, source };
  }
}

/** Searches each chosen property that the subject supports, and shrinks and saves what fails. */
export async function searchSubject(
  loaded: PlayableSubject,
  given: RunSettings,
  known = new KnownBugs(),
) {
  const missing = (loaded.subject.requires ?? []).filter((program) => !findProgram(program));
  const lack = missing.length > 0 ? `needs ${missing.join(', ')} on the PATH` : undefined;
  const methods = lack ? [] : await methodsOf(loaded, given);
  // Whichever property was asked for, a simulation that cannot be created is the first one's failure.
  const first = methods.length === 0 && !lack ? [PLAIN_PROPERTY] : [];
  const asked = [...new Set([...first, ...given.properties])].map((name) => {
    const property = propertyNamed(loaded, name);
    const { injectsFaults = false } = property;
    return { name, injectsFaults, reason: lack ?? obstacleTo(property, methods) };
  });
  const possible = asked.filter(({ reason }) => !reason).map(({ name }) => name);
  const settings = { ...given, properties: possible };

  const loop = new RunLoop(loaded, settings, known);
  await loop.run(
    jobsOf(loaded, settings, methods, lack ? [] : await readRecordings(loaded, settings)),
  );

  const totals = asked.map(({ name }) => loop.totalsFor(name));
  const properties = asked.map(
    (property, index): PropertyReport => ({
      ...property,
      status: 'skipped',
      runs: totals[index].runs,
      ticksCompared: totals[index].ticksCompared,
      failedScenario: loop.stops.get(property.name),
    }),
  );
  const failures = inReportOrder(loop.failures, properties);
  const unplayed = lack
    ? [`it ${lack}, so ${settings.shard ? 'a shard' : 'the run'} played nothing.`]
    : [];
  return {
    properties,
    failures,
    totals: { ...sumTotals(totals), unplayed },
    // A native program's subject only starts it, so its lines say nothing of the game.
    branches: methods.includes(IS_NATIVE) ? undefined : loop.branches(),
  };
}
