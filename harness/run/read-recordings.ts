import { Dice } from '../contract/dice.js';
import { plainTrial } from '../contract/property.js';
import type { MatchScript } from '../contract/scenario.js';
import type { Misfit } from '../corpus/open-case.js';
import { illegalReason, misfitOfMatch } from '../corpus/open-case.js';
import { readCase } from '../corpus/read-cases.js';
import { generateScenario } from '../generate/generate-scenario.js';
import type { Recording } from '../generate/recorded.js';
import { parseRecording, recordingPathsIn } from '../generate/recorded.js';
import type { LoadedSubject } from '../load/load-subject.js';
import type { PlayableSubject } from '../play/executor.js';
import { withExecutor } from '../play/executor.js';
import { withLegalMoves } from '../play/referee.js';
import { readText } from '../plumbing/files.js';
import { InputError } from '../plumbing/input-error.js';
import type { RunSettings } from './settings.js';

/** A case is one JSON object with a format, and anything else is taken for lines. */
async function readRecording(path: string, loaded: LoadedSubject): Promise<Recording> {
  const text = await readText(path);
  if (!/"format"\s*:/.test(text) || !/"property"\s*:/.test(text) || !/"expect"\s*:/.test(text)) {
    return parseRecording(path, text, loaded);
  }
  const { seed, setup, mode, ticks, inputs, commands } = plainTrial(
    (await readCase(path)).trial,
  ).scenario;
  const places = new Map(commands.map((command) => [command, path]));
  return { match: { seed, setup, mode, ticks, inputs, commands }, places };
}

/** The matches of `--from`. One that the subject cannot play is refused with its file and line. */
export function readRecordings(
  loaded: PlayableSubject,
  settings: RunSettings,
): Promise<MatchScript[]> {
  return withExecutor(loaded, settings.timeoutMs, async (executor) => {
    const matches: MatchScript[] = [];
    for (const given of settings.from) {
      for (const path of await recordingPathsIn(given)) {
        const { match, places } = await readRecording(path, loaded);
        const refuse = ({ reason, command }: Misfit) =>
          new InputError(
            `${(command && places.get(command)) ?? path}: does not fit ${loaded.subject.name}: ${reason}.`,
          );
        const misfit = misfitOfMatch(loaded, match);
        if (misfit) throw refuse(misfit);
        const scenario = generateScenario(loaded, { differences: [] }, new Dice(path), { match });
        const trial = {
          property: '',
          scenario,
          plan: undefined,
          defect: settings.defect,
          exact: false,
          engine: undefined,
        };
        const [illegal] = (await withLegalMoves(executor, trial)).illegal;
        if (illegal)
          throw refuse({
            reason: illegalReason(illegal),
            command: match.commands[scenario.commands.indexOf(illegal)],
          });
        matches.push(match);
      }
    }
    return matches;
  });
}
