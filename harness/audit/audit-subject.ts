import { Dice } from '../contract/dice.js';
import { unhashedOf } from '../contract/subject.js';
import { generateScenario } from '../generate/generate-scenario.js';
import type { PlayableSubject } from '../play/executor.js';
import { withExecutor } from '../play/executor.js';
import { InputError } from '../plumbing/input-error.js';
import { patternMatcher } from '../state/path-pattern.js';
import { type AuditReport, totalsOf } from './audit-report.js';
import { checkSurvival } from './check-survival.js';
import { checkVisibility } from './check-visibility.js';
import { FieldLab } from './field-lab.js';
import { findIdleCommands } from './find-idle-commands.js';
import { findProblems, judgeFields, type ModeEvidence } from './judge-fields.js';
import { registryOf } from './registry-of.js';
import { type PlaySurvey, surveyPlay } from './survey-play.js';
import { timeBlindSpots } from './time-blind-spots.js';
import { traceInfluence } from './trace-influence.js';

/** The search for influence may play this many ticks for each scenario of the budget. */
const INFLUENCE_TICKS_PER_RUN = 500;

export interface AuditOptions {
  seed: number;
  /** How many scenarios are played at least. The rest of the work grows with it. */
  runs: number;
  timeoutMs: number;
  defect?: string;
}

/** The checks that need nothing but the survey. */
async function checkFields(lab: FieldLab, { subject }: PlayableSubject, survey: PlaySurvey) {
  const { moments, outcomes } = survey;
  const modeNames = Object.keys(subject.modes ?? {});
  const modes: ModeEvidence[] = [];
  const problems = [...survey.problems];
  for (const mode of modeNames.length > 0 ? modeNames : [undefined]) {
    const coveredBy = patternMatcher(unhashedOf(subject, mode));
    const visibility = await checkVisibility(lab, moments, mode);
    problems.push(...visibility.problems);
    const isUnhashed = (path: string) => coveredBy(path.split('.')) !== undefined;
    modes.push({ name: mode ?? 'default', mode, isUnhashed, results: visibility.results });
  }
  const survival = await checkSurvival(lab, moments);
  problems.push(...survival.problems);
  const idleCommands = await findIdleCommands(lab, Object.keys(subject.commands), outcomes);
  return { modes, survivals: survival.results, problems, idleCommands };
}

/** One peer does nearly all of the work, since each further one would have to warm up again. */
async function gatherEvidence(lab: FieldLab, loaded: PlayableSubject, options: AuditOptions) {
  const { subject } = loaded;
  const { seed, runs } = options;
  // Short matches: the audit reads every field on many ticks, and wants variety more than length.
  const recipe = { differences: [], mode: Object.keys(subject.modes ?? {})[0], isShort: true };
  const scenarioFor = (run: number) =>
    generateScenario(loaded, recipe, new Dice(`${seed}/audit/${run}`));
  const dice = new Dice(`${seed}/audit`);
  const survey = await surveyPlay(lab, scenarioFor, runs, dice);
  const { moments } = survey;

  const budgetTicks = runs * INFLUENCE_TICKS_PER_RUN;
  const { changes: witnesses, failures } = await traceInfluence(lab, moments, dice, budgetTicks);
  const checked = await checkFields(lab, loaded, survey);
  const timings: Awaited<ReturnType<typeof timeBlindSpots>>[] = [];
  for (const mode of checked.modes)
    timings.push(await timeBlindSpots(lab, moments, witnesses, mode));
  return {
    ...checked,
    leftDefault: survey.leftDefault,
    played: survey.outcomes.length,
    changes: new Map([...witnesses].map(([name, { changed }]) => [name, lab.fields[changed].name])),
    failures: [...new Set([...failures, ...timings.flatMap((timed) => timed.failures)])],
    blindSpots: Object.fromEntries(
      checked.modes.map(({ name }, at) => [name, timings[at].blindSpots]),
    ),
  };
}

/** Examines a subject's registry field by field, in generated scenarios. */
export async function auditSubject(
  loaded: PlayableSubject,
  options: AuditOptions,
): Promise<AuditReport> {
  const { subject } = loaded;
  const { seed, defect } = options;
  const registry = registryOf(subject);
  if (defect !== undefined && !Object.hasOwn(subject.defects ?? {}, defect)) {
    const known = Object.keys(subject.defects ?? {}).join(', ') || 'none';
    throw new InputError(`${subject.name} has no defect "${defect}". It has: ${known}.`);
  }
  const evidence = await withExecutor(loaded, options.timeoutMs, (executor) =>
    gatherEvidence(new FieldLab(executor, registry.fields, defect), loaded, options),
  );

  const { idleCommands } = evidence;
  const problems = [...new Set([...evidence.problems, ...findProblems(registry, evidence)])];
  const fields = judgeFields(registry, evidence);
  const modes = evidence.modes.map(({ name }) => name);
  const isComplete = fields.every(({ reached }) => reached) && idleCommands.length === 0;
  const verdictIfSound = isComplete && fields.length > 0 ? 'pass' : 'inconclusive';
  return {
    format: 1,
    subject: subject.name,
    seed,
    runs: evidence.played,
    verdict: problems.length > 0 ? 'fail' : verdictIfSound,
    problems,
    notes: evidence.failures,
    totals: totalsOf(
      fields.filter(({ inRow }) => inRow),
      modes,
    ),
    otherTotals: totalsOf(
      fields.filter(({ inRow }) => !inRow),
      modes,
    ),
    commands: Object.fromEntries(
      Object.keys(subject.commands).map((type) => [type, !idleCommands.includes(type)]),
    ),
    blindSpots: evidence.blindSpots,
    fields,
  };
}
