import type { Engine, MatchScript, Scenario, TimedCommand, Trial } from '../contract/scenario.js';
import { flawInNetwork, sessionOf } from '../contract/session.js';
import type { CommandList, CommandTable, Subject } from '../contract/subject.js';
import { COMMAND_LISTS, isInput, knownDifferencesOf, tableOf } from '../contract/subject.js';
import { findEngine, findProgram, missingFor } from '../drivers/find-engine.js';
import type { PeerDriver } from '../drivers/peer-driver.js';
import { planArbitrary } from '../generate/generate-trial.js';
import { danglingLabels } from '../load/label-slots.js';
import type { LoadedSubject } from '../load/load-subject.js';
import { InputError } from '../plumbing/input-error.js';
import { misfitOfValue } from './argument-shapes.js';
import type { StoredCase } from './read-cases.js';

const declares = (table: object | undefined, name: string) => Object.hasOwn(table ?? {}, name);

function misfitOfCommand(subject: Subject, list: CommandList, command: TimedCommand) {
  const { type, tick, args } = command;
  // Only play can tell whether it is legal.
  if (list === 'commands' && subject.legalCommands && !isInput(subject, command)) return undefined;
  const table = tableOf(subject, list);
  if (!declares(table, type)) return `${type}, on tick ${tick}, is not among the subject's ${list}`;
  const reason = misfitOfValue(table[type], args, 'args');
  return reason && `in ${type}, on tick ${tick}, ${reason}`;
}

export function illegalReason({ type, tick }: TimedCommand): string {
  return `${type}, on tick ${tick}, is not among the legal commands`;
}

export interface Misfit {
  reason: string;
  command?: TimedCommand;
}

function misfitOfStart(subject: Subject, { mode, setup, inputs }: MatchScript): string | undefined {
  if (mode !== undefined && !declares(subject.modes, mode))
    return `the subject has no mode ${mode}`;
  const table: CommandTable = subject.inputs ?? {};
  for (const name of new Set([...Object.keys(table), ...Object.keys(inputs ?? {})])) {
    if (!declares(table, name)) return `the subject has no input ${name}`;
    if (!declares(inputs, name)) return `it has no value under "inputs" for ${name}`;
    const reason = misfitOfValue(table[name], inputs?.[name], `inputs.${name}`);
    if (reason) return reason;
  }
  return subject.setup && setup !== undefined
    ? misfitOfValue(subject.setup, setup, 'setup')
    : undefined;
}

function misfitOfSession(subject: Subject, scenario: Scenario): string | undefined {
  const { peers, network = [], commands, differences, ticks } = scenario;
  const stray = commands.find(({ peer }) => peer !== undefined && peer >= (peers ?? 0));
  if (stray)
    return `${stray.type}, on tick ${stray.tick}, is for peer ${stray.peer}, which its "peers" do not have`;
  if (peers === undefined)
    return network.length > 0 ? 'it has a "network" and no "peers"' : undefined;
  if (!subject.session) return 'it is a session, and the subject has none';
  const unlisted = network.find(({ type }) => !differences.includes(type));
  if (unlisted) return `${unlisted.type} is not among its "differences"`;
  const late = network.find((fault) => fault.tick + (fault.ticks ?? 1) - 1 > ticks);
  if (late) return `its ${late.type} on tick ${late.tick} lasts beyond the last tick`;
  return flawInNetwork(sessionOf(subject), scenario);
}

export function misfitOfMatch(
  { subject, labels }: LoadedSubject,
  match: MatchScript & Partial<Pick<Scenario, CommandList>>,
): Misfit | undefined {
  const reason = misfitOfStart(subject, match);
  if (reason) return { reason };
  for (const list of COMMAND_LISTS) {
    for (const command of match[list] ?? []) {
      const reason = misfitOfCommand(subject, list, command);
      if (reason) return { reason, command };
    }
  }
  for (const [command, label] of danglingLabels(match, labels)) {
    const { type, tick } = command;
    return {
      reason: `${type}, on tick ${tick}, names ${label}, which no earlier command makes`,
      command,
    };
  }
  return undefined;
}

/** Why a stored trial cannot be played on the subject as it now is, if it cannot. */
export function misfit(
  loaded: LoadedSubject,
  { property, defect, scenario, plan }: Trial,
): string | undefined {
  const { subject, properties } = loaded;
  if (!properties.some(({ name }) => name === property)) return `there is no property ${property}`;
  if (defect !== undefined && !declares(subject.defects, defect)) {
    return `the subject has no defect ${defect}`;
  }
  const unknown = scenario.differences.find((name) => !knownDifferencesOf(subject).includes(name));
  if (unknown !== undefined) return `there is no difference ${unknown}`;
  const { localPlayers = [0, 1] } = scenario;
  if (Math.max(...localPlayers) >= (subject.players ?? 2)) {
    return `the subject has no player ${Math.max(...localPlayers)}`;
  }
  // A subject's own plan may be one that fast-check cannot recognise.
  const isBuiltIn = !subject.properties?.some(({ name }) => name === property);
  if (isBuiltIn && !planArbitrary(loaded, property, scenario).canShrinkWithoutContext(plan)) {
    return `its plan is not one that ${property} can follow`;
  }
  const reasons = [scenario, ...scenario.history].map(
    (match) => misfitOfMatch(loaded, match)?.reason,
  );
  return misfitOfSession(subject, scenario) ?? reasons.find(Boolean);
}

/**
 * The case's trial on the engine that it requires, or the names of the programs that are missing.
 *
 * @param engine Stands for the one that the case names.
 */
export async function meetRequirements(
  { data, trial }: StoredCase,
  driver: PeerDriver,
  engine: Engine | undefined,
): Promise<Trial | { missing: string[] }> {
  const { programs = [], engine: wanted } = data.requires ?? {};
  const missing = [
    ...(wanted && !engine ? missingFor(wanted) : []),
    ...programs.filter((program) => findProgram(program) === undefined),
  ];
  if (missing.length > 0) return { missing };
  return {
    ...trial,
    engine: engine ?? (wanted ? await findEngine(wanted, driver) : undefined),
  };
}

export function misfitError(
  { path, data }: StoredCase,
  reason: string,
  wasSought = false,
): InputError {
  const advice =
    data.expect === 'fail' && !wasSought
      ? '`lockcheck run --update` looks for its failure again, and replaces it if it finds it'
      : 'Edit the case to match the subject, or delete it';
  const outcome = wasSought ? '; the search did not find its failure again' : '';
  return new InputError(`${path}: no longer fits its subject: ${reason}${outcome}. ${advice}.`);
}
