import { differencesOf } from '../contract/defaults.js';
import type { MatchScript, TimedCommand } from '../contract/scenario.js';
import { toTagged } from '../contract/tagged-json.js';
import type { Trial } from '../contract/trial.js';
import type { Finding } from '../diagnose/finding.js';
import type { LoadedSubject } from '../load/loaded-subject.js';
import { CASE_FORMAT, type CaseData } from './case-schema.js';
import { subjectSeenFrom } from './subject-reference.js';

const tagged = (value: unknown) => (value === undefined ? undefined : toTagged(value));
const unlessEmpty = <List extends object>(list: List) =>
  Object.values(list).some((item) => item !== undefined) ? list : undefined;
const stored = (commands: TimedCommand[]) =>
  commands.map(({ tick, type, args, fault }) => ({ tick, type, args: tagged(args), fault }));

function storedMatch({ mode, seed, setup, ticks, commands, localCommands = [] }: MatchScript) {
  return {
    mode,
    seed,
    setup: tagged(setup),
    ticks,
    commands: stored(commands),
    localCommands: unlessEmpty(stored(localCommands)),
  };
}

/** The case for a failure, with its subject named from the working folder. */
export function caseOfTrial(
  { subject, source }: LoadedSubject,
  trial: Trial,
  finding: Finding,
): CaseData {
  const { scenario, defect } = trial;
  const tolerated = differencesOf(subject);
  const isExpected =
    defect !== undefined || scenario.differences.some((one) => !tolerated.includes(one));
  const { kind, tick, path, pattern, system } = finding;
  const data: CaseData = {
    format: CASE_FORMAT,
    subject: subjectSeenFrom(process.cwd(), source),
    property: trial.property,
    expect: isExpected ? 'fail' : 'pass',
    failure: { kind, tick, path, pattern, system },
    defect,
    exact: trial.exact || undefined,
    requires: unlessEmpty({
      engine: trial.engine?.name,
      programs: unlessEmpty([...(subject.requires ?? [])]),
    }),
    differences: scenario.differences,
    environment: unlessEmpty(scenario.environment),
    ...storedMatch(scenario),
    faults: unlessEmpty(stored(scenario.faults)),
    frames: unlessEmpty(scenario.frames),
    delays: unlessEmpty(scenario.delays),
    history: unlessEmpty(scenario.history.map(storedMatch)),
    plan: tagged(trial.plan),
  };
  return JSON.parse(JSON.stringify(data));
}
