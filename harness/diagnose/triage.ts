import { isInputDifference } from '../contract/differences.js';
import { type MatchScript, matchOf, type Scenario, type Trial } from '../contract/scenario.js';
import type { Isolation } from '../drivers/peer-pool.js';
import { withoutUnusedParts } from '../generate/without-unused-parts.js';
import type { Executor } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
import { isInCall } from '../play/failure.js';
import type { Outcome } from '../play/outcome.js';
import { counted } from '../plumbing/text.js';
import { confirm } from './confirm.js';
import { withoutCause } from './diagnose.js';

/** What a failure in warm peers turns out to be. With neither member, it is none. */
interface Ruling {
  failure?: Failure;
  /** For a hang or a crash that is not held against the subject. */
  warning?: string;
}

/**
 * Warm peers can share a stale cache, so a used one sometimes meets a new one: early in a batch, and
 * whenever so much has been played since that starting a process adds little.
 */
const NEW_FIRST_PEER = { scenarios: [4, 32], work: 1e8 };

function matchesOf(scenario: Scenario): MatchScript[] {
  const { history, localCommands, stream } = scenario;
  return [...history, { ...matchOf(scenario), localCommands, stream }];
}

/** The scenario after the earlier ones, with whichever of their inputs it had off itself. */
function withHistory(scenario: Scenario, earlier: readonly Scenario[]): Scenario {
  const all = [scenario, ...earlier.toReversed()];
  const inputs = all.flatMap(({ differences }) => differences).filter(isInputDifference);
  return withoutUnusedParts({
    ...scenario,
    differences: [...scenario.differences, ...inputs, 'history'],
    frames: all.find(({ frames }) => frames.length > 0)?.frames ?? [],
    history: [...earlier.flatMap(matchesOf), ...scenario.history],
  });
}

/**
 * Plays trials one after another on warm peers, and remembers what those have played. That tells a
 * failure of the trial itself from one that module state causes, or chance.
 */
export class Triage {
  /** A failure that did not repeat. It is flaky, unless a later one that does repeat explains it. */
  unrepeated: Failure | undefined;
  private isolation: Isolation = 'warm';
  private played: Scenario[] = [];
  /** Whether the latest trial crashed, and whether one before did, and so left a module half changed. */
  private hasCrashed = false;
  private followsCrash = false;
  /** How often the last of them had been played before its latest trial. */
  private repeats = 0;
  /** Since the first peer was last a new one. */
  private work = 0;

  /** @param checksHistory Whether module state is a bug in this run. */
  constructor(
    private readonly warm: Executor,
    private readonly fresh: Executor,
    private readonly checksHistory: boolean,
  ) {}

  /** @param scenario The trial's, before its property added any fault. */
  async play(trial: Trial, scenario: Scenario): Promise<Outcome> {
    const { isolation, played } = this;
    const isNext = played.at(-1) !== scenario;
    const { scenarios, work } = NEW_FIRST_PEER;
    const newFirstPeer =
      isNext && this.checksHistory && (scenarios.includes(played.length) || this.work > work);
    if (isNext) played.push(scenario);
    const outcome = await this.warm.play(trial, {
      isolation,
      newFirstPeer,
      keepsStates: 'at-end',
      sharesTraces: true,
      skim: { seeksNewCode: true },
    });
    // Whether a later property still plays can depend on timing, so only the first counts.
    if (isNext) this.work = (newFirstPeer ? 0 : this.work) + outcome.cost.work;
    // The next property's first peer is a used one again, and need not play as the new one did.
    if (newFirstPeer) this.warm.forgetTraces();
    this.repeats = isNext ? 0 : this.repeats + 1;
    this.followsCrash ||= this.hasCrashed;
    this.hasCrashed = outcome.failure?.peerError !== undefined;
    return outcome;
  }

  /** Rules on a failure of the trial that was played last. */
  async rule(seen: Failure): Promise<Ruling> {
    const { trial } = seen;
    const options = { announce: seen.kind === 'hang' };
    const alone = await confirm(this.fresh, trial, options);
    if (alone) return this.settled(alone);

    const earlier = this.repeats > 0 ? this.played : this.played.slice(0, -1);
    const { followsCrash } = this;
    this.warm.close();
    [this.played, this.hasCrashed, this.followsCrash] = [[], false, false];
    if (seen.peerError?.isOutOfMemory) {
      const matches = counted(earlier.length + 1, 'scenario');
      return {
        warning: `The game leaks memory: a peer ran out of it after ${matches}, and a new peer plays the last of them.`,
      };
    }
    const once = `A ${seen.kind} was seen once, and did not repeat in new peers. ${seen.message}`;
    const warning = isInCall(seen) ? once : undefined;
    if (followsCrash) return { warning };

    for (const count of new Set([Math.min(1, earlier.length), earlier.length])) {
      if (count === 0) continue;
      const scenario = withHistory(trial.scenario, earlier.slice(-count));
      const confirmed = await confirm(this.fresh, { ...trial, scenario }, options);
      if (confirmed && this.checksHistory) return this.settled(confirmed);
      if (!confirmed) continue;
      this.isolation = 'instance';
      return { warning: warning && `${warning} It needs earlier matches, and history is off.` };
    }
    // A machine can stall any call, so one hang is no failure.
    if (seen.kind === 'hang') return { warning };
    const wasWarm = this.isolation === 'warm';
    // Module state may be behind it, so from here on each trial gets an instance of its own.
    this.isolation = 'instance';
    this.unrepeated ??= seen;
    return wasWarm ? {} : this.settled(await withoutCause(this.fresh, this.unrepeated));
  }

  private settled(failure: Failure): Ruling {
    this.unrepeated = undefined;
    return { failure };
  }
}
