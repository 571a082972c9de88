import { byTick, type MatchScript, type TimedCommand, type Trial } from '../contract/scenario.js';
import { tolerates } from '../contract/subject.js';
import { fromTagged, mapValues, toTagged } from '../contract/tagged-json.js';
import { programsFor } from '../differences/builds.js';
import type { LoadedSubject } from '../load/load-subject.js';
import type { PlayableSubject } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
import { InputError } from '../plumbing/input-error.js';
import type { CaseData } from './case-schema.js';
import { CASE_FORMAT, subjectSeenFrom } from './case-schema.js';

export const tagged = (value: unknown) => (value === undefined ? undefined : toTagged(value));
const unlessEmpty = <List extends object>(list: List | undefined) =>
  Object.values(list ?? {}).some((item) => item !== undefined) ? list : undefined;

export const storedCommands = (commands: TimedCommand[]) =>
  commands.map(({ tick, peer, type, args, fault }) => ({
    tick,
    peer,
    type,
    args: tagged(args),
    fault,
  }));

function storedMatch(match: MatchScript) {
  const { mode, seed, stream, setup, ticks, peers, inputs, commands, localCommands = [] } = match;
  return {
    mode,
    seed,
    stream,
    setup: tagged(setup),
    ticks,
    peers,
    inputs: inputs && mapValues(inputs, (value) => toTagged(value)),
    commands: storedCommands(commands),
    localCommands: unlessEmpty(storedCommands(localCommands)),
  };
}

/** The case for a failure, with its subject named from the working folder. */
export function caseOf(
  { subject, source, earlier }: LoadedSubject & Pick<PlayableSubject, 'earlier'>,
  failure: Failure,
): CaseData {
  const { trial } = failure;
  const { scenario, defect } = trial;
  const isExpected = defect !== undefined || !tolerates(subject, scenario.differences);
  const { kind, tick, path, pattern, system } = failure;
  const patterns = unlessEmpty(failure.patterns);
  const data: CaseData = {
    format: CASE_FORMAT,
    subject: subjectSeenFrom(process.cwd(), source),
    property: trial.property,
    against: earlier && subjectSeenFrom(process.cwd(), earlier.id),
    expect: isExpected ? 'fail' : 'pass',
    failure: { kind, tick, path, pattern, patterns, system },
    defect,
    exact: trial.exact || undefined,
    passedOver: trial.passedOver && [...new Set(trial.passedOver)],
    requires: unlessEmpty({
      engine: trial.engine?.name,
      programs: unlessEmpty([
        ...new Set([...(subject.requires ?? []), ...programsFor(scenario.differences)]),
      ]),
    }),
    differences: scenario.differences,
    environment: unlessEmpty(scenario.environment),
    ...storedMatch(scenario),
    localPlayers: scenario.localPlayers,
    faults: unlessEmpty(storedCommands(scenario.faults)),
    frames: unlessEmpty(scenario.frames),
    delays: unlessEmpty(scenario.delays),
    network: unlessEmpty(scenario.network),
    history: unlessEmpty(scenario.history.map(storedMatch)),
    plan: tagged(trial.plan),
  };
  return JSON.parse(JSON.stringify(data));
}

type StoredMatch = NonNullable<CaseData['history']>[number];

function untagged(json: unknown, place: string): unknown {
  try {
    return fromTagged(json);
  } catch (error) {
    throw new InputError(`${place} ${(error as Error).message}.`);
  }
}

function commandsOf(stored: CaseData['commands'], ticks: number, list: string): TimedCommand[] {
  const commands = stored.map((command, index) => {
    const place = `${list}.${index}`;
    if (command.tick > ticks)
      throw new InputError(`${place}.tick is ${command.tick}, after the last tick, ${ticks}.`);
    return { ...command, args: untagged(command.args, `${place}.args`) };
  });
  return commands.sort(byTick);
}

function readMatch(stored: StoredMatch, prefix: string): MatchScript {
  const { mode, seed, setup, ticks, peers, inputs, commands, localCommands, stream } = stored;
  return {
    mode,
    seed,
    stream,
    setup: untagged(setup, `${prefix}setup`),
    ticks,
    peers,
    inputs: inputs && mapValues(inputs, (value) => untagged(value, `${prefix}inputs`)),
    commands: commandsOf(commands, ticks, `${prefix}commands`),
    localCommands: localCommands && commandsOf(localCommands, ticks, `${prefix}localCommands`),
  };
}

/** The trial that a case describes, on the harness's own engine. */
export function trialOfCase(data: CaseData): Trial {
  const match = readMatch(data, '');
  return {
    property: data.property,
    defect: data.defect,
    exact: data.exact ?? false,
    passedOver: data.passedOver,
    engine: undefined,
    plan: untagged(data.plan, 'plan'),
    scenario: {
      ...match,
      differences: data.differences,
      environment: data.environment ?? {},
      localCommands: match.localCommands ?? [],
      faults: commandsOf(data.faults ?? [], data.ticks, 'faults'),
      localPlayers: data.localPlayers,
      frames: data.frames ?? [],
      delays: data.delays ?? [],
      network: data.network?.toSorted(byTick),
      history: (data.history ?? []).map((earlier, index) =>
        readMatch(earlier, `history.${index}.`),
      ),
    },
  };
}
