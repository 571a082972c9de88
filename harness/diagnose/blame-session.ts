// A session's peers never draw alike, and run a rule at different times, so `random` and `clock` cannot
// be turned off there as other differences can. Each is blamed by a play in which its source is pinned.

import { isDeepStrictEqual } from 'node:util';
import { withScenario } from '../contract/scenario.js';
import type { Executor } from '../play/executor.js';
import { type Failure, isInCall } from '../play/failure.js';
import { confirm } from './confirm.js';
import { explain, focusOn } from './explain.js';

const SOURCES = ['random', 'clock'] as const;

/** The failure with the source that it follows among its differences, and with the calls of that. */
export async function blameSession(executor: Executor, failure: Failure): Promise<Failure> {
  const { trial, kind, between } = failure;
  if (!trial.scenario.peers || isInCall(failure) || kind === 'stuck') return failure;
  for (const pinned of SOURCES.filter((source) => !failure.differences.includes(source))) {
    const differences = [pinned, ...failure.differences];
    const noted = withScenario(trial, { differences });
    const seen = await confirm(executor, noted, { focus: focusOn(between), traceCallSites: true });
    if (seen?.kind !== kind || !executor.latest.effects.has(pinned)) continue;
    if ((await executor.play(trial, { isolation: 'process', pinned })).failure) continue;
    const explained = await explain(executor, seen, 'full');
    // A clock that stands still also stops timeouts and resends. So the time must show in the values.
    if (pinned === 'clock' && isDeepStrictEqual(explained.values, failure.values)) continue;
    return { ...explained, differences, unexplained: undefined };
  }
  return failure;
}
