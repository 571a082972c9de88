import type { PropertyReport, Report, ReportedFailure, SubjectReport } from './report-schema.js';
import { REPORT_FORMAT } from './report-schema.js';

export type Draft = Pick<
  Report,
  'seed' | 'subjects' | 'failures' | 'shard' | 'soak' | 'interrupted' | 'durationMs'
>;

const UNPLAYED = 'no scenario was played';

function withStatus(property: PropertyReport, failures: ReportedFailure[]): PropertyReport {
  const { reason: _, ...rest } = property;
  if (failures.some((failure) => failure.property === property.name))
    return { ...rest, status: 'failed' };
  if (property.failedScenario !== undefined) {
    const reason = `scenario ${property.failedScenario} fails without any snapshot or fault`;
    return { ...rest, status: 'stopped', reason };
  }
  if (property.runs > 0) return { ...rest, status: 'passed' };
  return { ...rest, status: 'skipped', reason: property.reason ?? UNPLAYED };
}

/** Why the subject's results prove too little, even if nothing failed. */
function doubtsAbout(subject: SubjectReport, { shard, seed }: Draft): string[] {
  // A replay claims only that its cases pass, and a shard may have been dealt no batch.
  if (seed === null || (shard && subject.runs === 0)) return [];
  if (subject.ticksCompared === 0) {
    const cause = subject.runs > 0 ? ': its state is empty' : '';
    return [`${subject.name}: nothing was compared${cause}.`];
  }
  if (shard) return [];
  const unplayed = subject.properties
    .filter(({ runs, reason = UNPLAYED }) => runs === 0 && reason === UNPLAYED)
    .map(({ name }) => name);
  if (unplayed.length > 0) return [`${subject.name}: no time was left for ${unplayed.join(', ')}.`];
  if (!subject.hasFullBudget) return [];
  const doubts: string[] = [];
  const { repaired, knownBlindSpots, ineffective } = subject.faults;
  if (
    subject.properties.some(({ injectsFaults, runs }) => injectsFaults && runs > 0) &&
    repaired + knownBlindSpots === 0
  ) {
    doubts.push(
      `${subject.name}: none of ${ineffective} faults took effect, so repair was never tried.`,
    );
  }
  const unreached = subject.declaredProbes.filter((probe) => !Object.hasOwn(subject.probes, probe));
  if (subject.isWhole && unreached.length > 0) {
    doubts.push(`${subject.name}: these probes were never reached: ${unreached.join(', ')}.`);
  }
  return doubts;
}

/** Draws the verdict and each property's status from what was seen. */
export function settle(draft: Draft): Report {
  const { seed, failures, subjects, ...rest } = draft;
  const doubts = subjects.flatMap((subject) => doubtsAbout(subject, draft));
  if (draft.interrupted) doubts.splice(0, doubts.length, 'The run was interrupted.');
  const report: Report = {
    format: REPORT_FORMAT,
    verdict: failures.length > 0 ? 'fail' : doubts.length > 0 ? 'inconclusive' : 'pass',
    seed,
    runs: subjects.reduce((sum, { runs }) => sum + runs, 0),
    ticksCompared: subjects.reduce((sum, { ticksCompared }) => sum + ticksCompared, 0),
    failures,
    inconclusive: failures.length > 0 ? [] : doubts,
    subjects: subjects.map((subject) => {
      const own = failures.filter((failure) => failure.subject === subject.name);
      return {
        ...subject,
        properties: subject.properties.map((property) => withStatus(property, own)),
      };
    }),
    ...rest,
  };
  // So that a program gets from `check()` exactly what `--json` writes.
  return JSON.parse(JSON.stringify(report));
}

/** By the property whose search met them. Those of one soak's property stay as they were found. */
export function inReportOrder(failures: ReportedFailure[], properties: PropertyReport[]) {
  return properties.flatMap(({ name }) =>
    failures.filter(({ search }) => search?.property === name),
  );
}
