import type { MatchScript, TimedCommand } from '../contract/scenario.js';
import { fromTagged } from '../contract/tagged-json.js';
import type { Trial } from '../contract/trial.js';
import { InputError } from '../plumbing/input-error.js';
import type { CaseData } from './case-schema.js';

type StoredMatch = NonNullable<CaseData['history']>[number];

function untagged(json: unknown, place: string): unknown {
  try {
    return fromTagged(json);
  } catch (error) {
    throw new InputError(`${place} ${(error as Error).message}.`);
  }
}

function commandsOf(stored: CaseData['commands'], ticks: number, place: string): TimedCommand[] {
  const commands = stored.map((command, index) => {
    if (command.tick > ticks) {
      throw new InputError(
        `${place}.${index}.tick is ${command.tick}, after the last tick, ${ticks}.`,
      );
    }
    return { ...command, args: untagged(command.args, `${place}.${index}.args`) };
  });
  return commands.sort((a, b) => a.tick - b.tick);
}

function matchOf(
  { mode, seed, setup, ticks, commands, localCommands }: StoredMatch,
  prefix: string,
): MatchScript {
  return {
    mode,
    seed,
    setup: untagged(setup, `${prefix}setup`),
    ticks,
    commands: commandsOf(commands, ticks, `${prefix}commands`),
    localCommands: localCommands && commandsOf(localCommands, ticks, `${prefix}localCommands`),
  };
}

/** The trial that a case describes, on the harness's own engine. */
export function trialOfCase(data: CaseData): Trial {
  const match = matchOf(data, '');
  return {
    property: data.property,
    defect: data.defect,
    exact: data.exact ?? false,
    engine: undefined,
    plan: untagged(data.plan, 'plan'),
    scenario: {
      ...match,
      differences: data.differences,
      environment: data.environment ?? {},
      localCommands: match.localCommands ?? [],
      faults: commandsOf(data.faults ?? [], data.ticks, 'faults'),
      frames: data.frames ?? [],
      delays: data.delays ?? [],
      history: (data.history ?? []).map((earlier, index) => matchOf(earlier, `history.${index}.`)),
    },
  };
}
