import { Dice } from '../contract/dice.js';
import { unhashedOf } from '../contract/subject.js';
import { type PlayableSubject, withExecutor } from '../play/executor.js';
import { InputError } from '../plumbing/input-error.js';
import { patternMatcher } from '../state/path-pattern.js';
import { type AuditReport, type BlindSpot, totalsOf } from './audit-report.js';
import { checkSurvival, checkVisibility } from './check-fields.js';
import { FieldLab } from './field-lab.js';
import { findProblems, judgeFields, type ModeEvidence } from './judge-fields.js';
import { registryOf } from './registry.js';
import { surveyPlay, typeHasEffect } from './survey-play.js';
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

/** One peer does nearly all of the work, since each further one would have to warm up again. */
async function gatherEvidence(lab: FieldLab, { seed, runs }: AuditOptions) {
  const { subject } = lab.executor.loaded;
  const dice = new Dice(`${seed}/audit`);
  const { leftDefault, outcomes } = await surveyPlay(lab, seed, runs, dice);
  const witnesses = await traceInfluence(lab, dice, runs * INFLUENCE_TICKS_PER_RUN);

  const modeNames = Object.keys(subject.modes ?? {});
  const modes: ModeEvidence[] = [];
  const blindSpots: Record<string, BlindSpot[]> = {};
  for (const mode of modeNames.length > 0 ? modeNames : [undefined]) {
    const coveredBy = patternMatcher(unhashedOf(subject, mode));
    const isUnhashed = (path: string) => coveredBy(path.split('.')) !== undefined;
    const results = await checkVisibility(lab, mode);
    const evidence = { name: mode ?? 'default', mode, isUnhashed, results };
    modes.push(evidence);
    blindSpots[evidence.name] = await timeBlindSpots(lab, witnesses, evidence);
  }
  const survivals = await checkSurvival(lab);
  const commands: Record<string, boolean> = {};
  for (const type of Object.keys(subject.commands))
    commands[type] = await typeHasEffect(lab, type, outcomes);
  return { lab, leftDefault, outcomes, witnesses, modes, survivals, blindSpots, commands };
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
    gatherEvidence(new FieldLab(executor, registry.fields, defect), options),
  );

  const { lab, commands, blindSpots } = evidence;
  const problems = [...new Set([...lab.problems, ...findProblems(registry, evidence)])];
  const fields = judgeFields(registry, evidence);
  const modes = evidence.modes.map(({ name }) => name);
  const [inRows, others] = [true, false].map((is) => fields.filter(({ inRow }) => inRow === is));
  const isComplete =
    fields.every(({ reached }) => reached) && Object.values(commands).every(Boolean);
  const verdictIfSound = isComplete && fields.length > 0 ? 'pass' : 'inconclusive';
  return {
    format: 1,
    subject: subject.name,
    seed,
    runs: evidence.outcomes.length,
    verdict: problems.length > 0 ? 'fail' : verdictIfSound,
    problems,
    notes: [...lab.notes],
    totals: totalsOf(inRows, modes),
    otherTotals: totalsOf(others, modes),
    commands,
    blindSpots,
    fields,
  };
}
