import { plainPropertyOf } from '../contract/property.js';
import type { PropertyReport, Report, ReportedFailure, SubjectReport } from './report-schema.js';
import { REPORT_FORMAT } from './report-schema.js';

export type Draft = Pick<
  Report,
  'seed' | 'subjects' | 'failures' | 'shard' | 'soak' | 'interrupted' | 'durationMs'
>;

/** Beyond this, what is left are the scenarios in which hardly anything happens. */
const KNOWN_ENDS_SHARE_MAX = 0.9;
/** More would not be read. The lcov file has all. */
const NEVER_RAN_MAX = 10;
const UNPLAYED = 'no scenario was played';

function withStatus(
  property: PropertyReport,
  failures: ReportedFailure[],
  { against }: SubjectReport,
): PropertyReport {
  const { reason: _, ...rest } = property;
  if (against?.changes.length && property.failedScenario !== undefined) {
    const [then, now] = against.versions.map((version) => version ?? 'none');
    const reason = `play has changed, as it may: the version was ${then}, and is ${now}`;
    return { ...rest, status: 'stopped', reason };
  }
  if (failures.some((failure) => failure.property === property.name))
    return { ...rest, status: 'failed' };
  if (property.failedScenario !== undefined) {
    const reason = `scenario ${property.failedScenario} fails without any snapshot or fault, which is the failure of ${plainPropertyOf(property.name)}`;
    return { ...rest, status: 'stopped', reason };
  }
  if (property.runs > 0) return { ...rest, status: 'passed' };
  return { ...rest, status: 'skipped', reason: property.reason ?? UNPLAYED };
}

export function idleCommandsOf({ reach }: SubjectReport): string[] {
  return Object.keys(reach.commands).filter((type) => reach.commands[type].effective === 0);
}

export function unreachedProbesOf({ declaredProbes, probes }: SubjectReport): string[] {
  return declaredProbes.filter((probe) => !Object.hasOwn(probes, probe));
}

/** Why the subject's results prove too little, even if nothing failed. */
function doubtsAbout(subject: SubjectReport, { shard, seed, soak }: Draft): string[] {
  if (subject.unplayed.length > 0) return subject.unplayed;
  if (subject.against?.changes.length) return [];
  // A replay claims only that its cases pass, and a shard may have been dealt no batch.
  const notRun = subject.cases.filter(({ status }) => status === 'not-run');
  if (seed === null) return notRun.map((one) => `${one.case} was not played: it ${one.reason}.`);
  if (shard && subject.runs === 0) return [];
  if (subject.ticksCompared === 0) {
    return [`nothing was compared${subject.ticksPlayed > 0 ? ': its state is empty' : ''}.`];
  }
  if (shard) return [];
  const unplayed = subject.properties
    .filter(({ runs, reason = UNPLAYED }) => runs === 0 && reason === UNPLAYED)
    .map(({ name }) => name);
  if (unplayed.length > 0) return [`no time was left for ${unplayed.join(', ')}.`];
  const blocked = subject.properties
    .filter(({ runs, endedAtKnownBugs }) => endedAtKnownBugs > KNOWN_ENDS_SHARE_MAX * runs)
    .map(
      ({ name, runs, endedAtKnownBugs }) =>
        `${endedAtKnownBugs} of ${runs} scenarios of ${name} could not get past a known bug.`,
    );
  if (blocked.length > 0) return blocked;
  const types = Object.keys(subject.reach.commands);
  if (
    soak &&
    subject.reach.hasCommands &&
    Object.values(subject.reach.commands).every(({ played }) => played === 0)
  )
    return ['no time was left to learn whether its commands have an effect.'];
  if (subject.reach.hasCommands && subject.reach.matchesChanged === 0) {
    return ['its state never changed within a match. Check that state() reads the live game.'];
  }
  if (subject.reach.hasCommands && idleCommandsOf(subject).length === types.length) {
    return [
      'no command had an effect. Check that apply() knows their types, and that state() shows what they change.',
    ];
  }
  if (!subject.hasFullBudget) return [];
  const { ineffective, ...effective } = subject.faults;
  const triesRepair = subject.properties.some(
    ({ injectsFaults, runs }) => injectsFaults && runs > 0,
  );
  const unreached = subject.isWhole ? unreachedProbesOf(subject) : [];
  return [
    triesRepair &&
      (subject.reach.hasCommands || ineffective > 0) &&
      Object.values(effective).every((count) => count === 0) &&
      `none of ${ineffective} faults took effect, so repair was never tried.`,
    unreached.length > 0 && `these probes were never reached: ${unreached.join(', ')}.`,
  ].filter((doubt) => doubt !== false);
}

/** A shard's report keeps all that `merge` needs. Others keep what a person reads. */
function trimmed({ lineMask, neverRan, ...reach }: SubjectReport['reach']): SubjectReport['reach'] {
  const isInside = (inner: (typeof neverRan)[0], outer: (typeof neverRan)[0]) =>
    inner.file === outer.file && inner.line > outer.line && inner.line < outer.line + outer.size;
  const outermost: typeof neverRan = [];
  for (const one of neverRan) {
    if (outermost.length < NEVER_RAN_MAX && !outermost.some((outer) => isInside(one, outer)))
      outermost.push(one);
  }
  return { ...reach, neverRan: outermost };
}

/** Draws the verdict and each property's status from what was seen. */
export function settle(draft: Draft): Report {
  const { seed, failures, subjects, ...rest } = draft;
  const doubts = subjects.flatMap((subject) =>
    doubtsAbout(subject, draft).map((doubt) => `${subject.name}: ${doubt}`),
  );
  if (draft.interrupted) doubts.splice(0, doubts.length, 'The run was interrupted.');
  const report: Report = {
    format: REPORT_FORMAT,
    verdict: failures.length > 0 ? 'fail' : doubts.length > 0 ? 'inconclusive' : 'pass',
    seed,
    runs: subjects.reduce((sum, { runs }) => sum + runs, 0),
    ticksCompared: subjects.reduce((sum, { ticksCompared }) => sum + ticksCompared, 0),
    ticksPlayed: subjects.reduce((sum, { ticksPlayed }) => sum + ticksPlayed, 0),
    failures,
    inconclusive: failures.length > 0 ? [] : doubts,
    subjects: subjects.map((subject) => {
      const own = failures.filter((failure) => failure.subject === subject.name);
      return {
        ...subject,
        reach: draft.shard ? subject.reach : trimmed(subject.reach),
        properties: subject.properties.map((property) => withStatus(property, own, subject)),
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
