// Looks for the reason why a game departs from a recording: a difference, or the engine.
import { DEFAULT_DIFFERENCES, isProcessDifference } from '../contract/differences.js';
import { type Trial, withScenario } from '../contract/scenario.js';
import { confirm, PATIENCE } from '../diagnose/confirm.js';
import { diagnoseAsItStands } from '../diagnose/diagnose.js';
import { settingsForBatch } from '../differences/table.js';
import { findEngine, missingFor, OWN_ENGINE } from '../drivers/find-engine.js';
import type { TrialSettings } from '../generate/trial-source.js';
import type { Executor } from '../play/executor.js';
import { type Failure, failureOf } from '../play/failure.js';
import { InputError } from '../plumbing/input-error.js';
import { followRecording, type Miss, trialOfMatch } from './follow-recording.js';
import type { Recording } from './parse-recording.js';

/** The programs to look for on the PATH, those that start soonest first. */
const ENGINES = ['node', 'node20', 'node22', 'node24', 'node26', 'bun'];
/** These take seconds to start, so they are tried only where the match depends on a difference. */
const BROWSERS = ['chromium', 'firefox'];

function missText({ tick, metTick, hashes }: Miss, { shift }: Recording): string {
  const what = hashes ? 'hash' : 'state';
  const last =
    metTick === undefined
      ? 'It is the first that was recorded.'
      : `The last that is met is that of tick ${metTick - shift}.`;
  return `The recorded ${what} of tick ${tick - shift} is not met. ${last}`;
}

function dependenceText(found: Failure | undefined, { shift }: Recording): string {
  if (!found) return 'the match depends on no difference, so its rules or data may have changed';
  const parting = `two peers part on tick ${found.tick - shift}`;
  return found.differences.length > 0
    ? `the match depends on ${found.differences.join(' and ')}, with which ${parting}`
    : `${parting}, and no difference is to blame`;
}

/** The recording's match, as far as the miss. */
function upTo({ tick }: Miss, { match }: Recording) {
  return { ...match, ticks: tick, commands: match.commands.filter((one) => one.tick <= tick) };
}

/** What is known without any search. */
export function failureOfMiss(trial: Trial, miss: Miss, recording: Recording): Failure {
  const { hashes = [], fields } = miss;
  return failureOf(withScenario(trial, upTo(miss, recording)), {
    kind: 'desync',
    tick: miss.tick - recording.shift,
    message: missText(miss, recording),
    path: fields.at(0) || null,
    pattern: fields.at(0) ?? null,
    otherPaths: fields.slice(1),
    values: hashes.map((text, at) => ({ side: ['recorded', 'played'][at], text })),
  });
}

/** A subject need not run on every engine that happens to be installed. */
function unlessRefused(error: unknown): undefined {
  if (!(error instanceof InputError)) throw error;
}

async function causeOf(executor: Executor, trial: Trial): Promise<Failure | undefined> {
  const confirmed = await confirm(executor, trial);
  return confirmed && diagnoseAsItStands(executor, confirmed);
}

/** The first installed engine that plays as recorded, and the names of all that were tried. */
async function engineThatMeets(
  executor: Executor,
  trial: Trial,
  recording: Recording,
  programs: string[],
) {
  const { loaded } = executor;
  const tried: string[] = [];
  for (const program of programs) {
    if (missingFor(program).length > 0) continue;
    const engine = await findEngine(program, loaded.driver).catch(unlessRefused);
    if (!engine || [OWN_ENGINE, ...tried].includes(engine.name)) continue;
    let isMet = false;
    const options = { isolation: 'process', timeoutMs: PATIENCE * executor.timeoutMs } as const;
    const played = executor.use({ ...trial, engine }, options, async (peers) => {
      const match = await peers.start(trial.scenario);
      isMet = !(await followRecording(match, 1, recording, loaded)).miss;
      return undefined;
    });
    if (await played.catch(unlessRefused)) tried.push(engine.name);
    if (isMet) return { engine, tried };
  }
  return { tried };
}

export async function explainMiss(
  executor: Executor,
  miss: Miss,
  recording: Recording,
  settings: TrialSettings,
): Promise<Failure> {
  const { loaded } = executor;
  const whole = trialOfMatch(loaded, recording.match, settings);
  const failure = failureOfMiss(whole, miss, recording);
  // The other machine differed as it pleased, whatever the subject claims to tolerate.
  const differences = [
    ...new Set([...DEFAULT_DIFFERENCES.filter(isProcessDifference), ...settings.differences]),
  ];
  const recipe = { differences, environment: settingsForBatch(0, 0) };
  const found = await causeOf(
    executor,
    trialOfMatch(loaded, upTo(miss, recording), settings, recipe),
  );
  const cause = found?.differences.length ? found : undefined;
  const sentences = [failure.message, `Up to there, ${dependenceText(found, recording)}.`];
  const programs = [settings.engine?.path ?? [], ENGINES, cause ? BROWSERS : []].flat();
  const { engine, tried } = await engineThatMeets(executor, whole, recording, programs);
  const onEngine = engine && (await causeOf(executor, { ...failure.trial, engine }));
  if (engine) sentences.push(`On ${engine.name} the game plays as recorded.`);
  else if (tried.length > 0) sentences.push(`Nor does it play as recorded on ${tried.join(', ')}.`);
  return {
    ...failure,
    message: sentences.join('\n'),
    path: failure.path ?? onEngine?.path ?? null,
    system: (onEngine ?? cause ?? failure).system,
    differences: cause?.differences ?? [],
    callSites: cause?.callSites ?? [],
    native: cause?.native,
    engine: onEngine?.engine,
    unexplained: cause || engine ? undefined : true,
  };
}
