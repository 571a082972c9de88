import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { IS_NATIVE } from '../contract/driver-link.js';
import type { Peers, Property } from '../contract/property.js';
import type { MatchScript, Trial } from '../contract/scenario.js';
import { hasRoles } from '../contract/simulation.js';
import { toTagged } from '../contract/tagged-json.js';
import { PATIENCE } from '../diagnose/confirm.js';
import { KnownBugs } from '../diagnose/known-bugs.js';
import { turnsOf } from '../differences/builds.js';
import { findProgram } from '../drivers/find-engine.js';
import { BlindSource } from '../generate/blind.js';
import { GuidedSource } from '../generate/guided.js';
import { GuidedSessions } from '../generate/guided-sessions.js';
import { RecordedSource } from '../generate/recorded.js';
import { TrialBuilder } from '../generate/trial-builder.js';
import type { Batch, TrialSource } from '../generate/trial-source.js';
import { codeOf } from '../load/digest-sources.js';
import { propertyNamed } from '../load/load-subject.js';
import type { PlayableSubject } from '../play/executor.js';
import { inWorkers, withExecutor } from '../play/executor.js';
import { Recorder } from '../recordings/recorder.js';
import type { SourceName } from './batches.js';
import { batchesOf, exploreBudgetOf } from './batches.js';
import { findingsOf } from './findings.js';
import { readRecordings } from './read-recordings.js';
import type { PropertyReport } from './report-schema.js';
import { BatchRun, type Search } from './run-loop.js';
import type { RunSettings } from './settings.js';
import { Tally } from './tally.js';
import { sumTotals } from './totals.js';
import { inReportOrder } from './verdict.js';

/** A game may fail to start on some seeds or setups, but hardly on so many. */
const EARLY_SCENARIOS = 10;

function earlyTrial(loaded: PlayableSubject, settings: RunSettings, number: number): Trial {
  const builder = new TrialBuilder(loaded, settings, false);
  const scenario = builder.scenarioAt(
    { number: 0, firstScenario: 0 },
    { timesMet: () => 0 },
    number,
  );
  return builder.trialOf(scenario, loaded.properties[0].name, number);
}

/** Equal for runs whose shards may be merged. */
export function fingerprintOf(loaded: PlayableSubject, settings: RunSettings): string {
  const { runs, isWorkBounded, properties, differences, defect, exact, engine, explore, from } =
    settings;
  const scenarios = Array.from(
    { length: EARLY_SCENARIOS },
    (_, index) => earlyTrial(loaded, settings, index).scenario,
  );
  const run = [
    runs,
    isWorkBounded,
    explore,
    from.map((path) => basename(path)),
    properties,
    differences,
    defect,
    exact,
    engine?.name,
    loaded.earlier && codeOf(loaded.earlier.bundlePath),
    scenarios,
  ];
  return createHash('sha256')
    .update(JSON.stringify(toTagged(run)))
    .update(codeOf(loaded.bundlePath))
    .digest('hex')
    .slice(0, 16);
}

/** None if no early scenario's simulation can be created, which the search then reports. */
function methodsOf(loaded: PlayableSubject, settings: RunSettings): Promise<readonly string[]> {
  return withExecutor(loaded, PATIENCE * settings.timeoutMs, async (executor) => {
    for (let scenario = 0; scenario < EARLY_SCENARIOS; scenario++) {
      const trial = earlyTrial(loaded, settings, scenario);
      const start = async (peers: Peers) => void (await peers.start(trial.scenario));
      const { methods, failure } = await executor.use(trial, { isolation: 'warm' }, start, 1);
      if (methods.length > 0 || failure?.kind === 'hang') return methods;
    }
    return [];
  });
}

/** Why a property cannot be checked, if it cannot. */
function obstacleTo(
  { needs, obstacleIn }: Property,
  { subject }: PlayableSubject,
  methods: readonly string[],
): string | undefined {
  const has = (method: string) => methods.includes(method);
  const missing = needs?.(has).filter((method) => !has(method)) ?? [];
  if (missing.length === 0) return subject.session && obstacleIn?.(subject.session);
  return methods.length > 0
    ? `needs ${missing.join('() and ')}()`
    : 'no simulation could be created';
}

/** The explorer plays today's version, and an earlier one may not allow all of its moves. */
function legalInBoth(source: TrialSource, builder: TrialBuilder): TrialSource {
  if (!builder.loaded.earlier || !builder.loaded.subject.legalCommands) return source;
  return {
    async *scenarios(batch, run) {
      for await (const found of source.scenarios(batch, run))
        yield { ...found, scenario: await builder.playOut(found.scenario, run) };
    },
  };
}

/** The earlier version alone plays the first peer's role, so a change to that role would pass unseen. */
function unplayedRoles({ loaded, hasRoles }: TrialBuilder, tally: Tally, { shard }: RunSettings) {
  const { earlier } = loaded;
  if (!earlier || !hasRoles || shard || earlier.versions[0] !== earlier.versions[1]) return [];
  const [line] = earlier.linesRun(tally.branches()).linesNotRun;
  return line ? [`the changed line ${line} never ran, and may be of the first peer's role.`] : [];
}

/** Plays batches on all workers, until each property has failed or spent its budget. */
function playBatches(
  search: Search,
  settings: RunSettings,
  recordings: MatchScript[],
  propertyCount: number,
  recorder: Recorder | undefined,
) {
  const { builder, findings } = search;
  const sources = new Map<SourceName, TrialSource>([
    ['blind', new BlindSource(builder)],
    ['recorded', new RecordedSource(builder, recordings)],
  ]);
  const budgetOf = (batch: Batch) => exploreBudgetOf(settings, batch);
  const batches = function* () {
    for (const batch of batchesOf(settings, recordings.length, propertyCount)) {
      const scenario = batch.firstScenario;
      if (!settings.properties.some((property) => findings.isOpen({ property, scenario }))) return;
      yield batch;
    }
  };
  return inWorkers(builder.loaded, settings, batches(), (batch, executor) => {
    const source =
      sources.get(batch.source) ??
      (builder.loaded.subject.session
        ? new GuidedSessions(builder)
        : legalInBoth(new GuidedSource(builder, budgetOf, recordings), builder));
    sources.set(batch.source, source);
    return findings
      .inOrder((turn) =>
        new BatchRun(search, batch, executor, turn).play(recorder?.watching(source) ?? source),
      )
      .finally(() => executor.close());
  });
}

/** A property's part of a report. Its status is for the verdict to settle. */
export function propertyReport(
  loaded: PlayableSubject,
  { name, reason }: Pick<PropertyReport, 'name' | 'reason'>,
  { runs, ticksCompared, ticksPlayed, endedAtKnownBugs } = sumTotals([]),
): PropertyReport {
  const { injectsFaults = false } = propertyNamed(loaded, name);
  const counts = { runs, ticksCompared, ticksPlayed, endedAtKnownBugs };
  return { name, injectsFaults, reason, status: 'skipped', ...counts };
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
  const first = methods.length === 0 && !lack ? [loaded.properties[0].name] : [];
  const asked = [...new Set([...first, ...given.properties])].map((name) => ({
    name,
    reason: lack ?? obstacleTo(propertyNamed(loaded, name), loaded, methods),
  }));
  const possible = asked.filter(({ reason }) => !reason).map(({ name }) => name);
  const settings = { ...given, properties: possible };

  const findings = findingsOf(settings, known);
  const tally = new Tally(loaded.subject.name, settings, (name) => findings.lastScenario(name));
  const builder = new TrialBuilder(loaded, settings, hasRoles(new Set(methods)));
  const recordings = await readRecordings(loaded, lack ? { ...settings, from: [] } : settings);
  const recorder = settings.record === undefined ? undefined : new Recorder(settings.record);
  const supported = loaded.properties.filter((property) => !obstacleTo(property, loaded, methods));
  const isNative = methods.includes(IS_NATIVE);
  const builds = isNative ? turnsOf(settings.differences) : [];
  await playBatches(
    { builder, findings, tally, builds },
    settings,
    recordings.matches,
    supported.length,
    recorder,
  );
  const unrecorded = await recorder?.write(loaded, settings);

  const totals = asked.map(({ name }) => tally.totalsFor(name));
  const properties = asked.map((property, index) => ({
    ...propertyReport(loaded, property, totals[index]),
    failedScenario: findings.stops.get(property.name),
  }));
  const failures = [...recordings.failures, ...inReportOrder(findings.failures, properties)];
  const unplayed = lack
    ? [`it ${lack}, so ${settings.shard ? 'a shard' : 'the run'} played nothing.`]
    : [...recordings.unplayed, ...(unrecorded ?? []), ...unplayedRoles(builder, tally, settings)];
  return {
    properties,
    failures,
    totals: sumTotals([...totals, { unplayed, warnings: recordings.warnings }]),
    recordings: settings.from.length > 0 ? recordings.results : undefined,
    cost: tally.costIfHeavy(),
    // A native program's subject only starts it, so its lines say nothing of the game.
    branches: isNative ? undefined : tally.branches(),
  };
}
