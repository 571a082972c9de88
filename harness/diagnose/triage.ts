import { isInputDifference } from '../contract/differences.js';
import type { MatchScript, Scenario, Trial } from '../contract/scenario.js';
import type { Isolation } from '../drivers/peer-pool.js';
import { withoutUnusedParts } from '../generate/without-unused-parts.js';
import type { Executor, PlayOptions } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
import { isInCall } from '../play/failure.js';
import type { Outcome } from '../play/outcome.js';
import { confirm } from './confirm.js';
import { asFlaky } from './diagnose.js';

/** What a failure in warm peers turns out to be. With neither member, it is none. */
interface Ruling {
  failure?: Failure;
  /** For a hang or a crash that is not held against the subject. */
  warning?: string;
}

function matchesOf(scenario: Scenario): MatchScript[] {
  const {
    differences,
    environment,
    frames,
    history,
    faults,
    delays,
    localPlayers,
    notableTicks,
    ...match
  } = scenario;
  const commands = match.commands.map(({ fault: _, ...command }) => command);
  return [...history, { ...match, commands }];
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
  /** How many of those came up to the latest crash, which may have left a module half changed. */
  private crashedAt = 0;

  /** @param checksHistory Whether module state is a bug in this run. */
  constructor(
    private readonly warm: Executor,
    private readonly fresh: Executor,
    private readonly checksHistory: boolean,
  ) {}

  async play(trial: Trial, options: Partial<PlayOptions> = {}): Promise<Outcome> {
    const { isolation, played } = this;
    const outcome = await this.warm.play(trial, { isolation, keepsStates: 'at-end', ...options });
    played.push(trial.scenario);
    if (outcome.failure?.peerError) this.crashedAt ||= played.length;
    return outcome;
  }

  /** Rules on a failure of the trial that was played last. */
  async rule(seen: Failure): Promise<Ruling> {
    const { trial } = seen;
    const options = { announce: seen.kind === 'hang' };
    const alone = await confirm(this.fresh, trial, options);
    if (alone) return this.settled(alone);

    const earlier = this.played.slice(0, -1);
    const followsCrash = this.crashedAt > 0 && this.crashedAt <= earlier.length;
    this.warm.close();
    [this.played, this.crashedAt] = [[], 0];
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
    // A busy machine can stall any call, so one hang is no failure.
    if (seen.kind === 'hang') return { warning };
    const wasWarm = this.isolation === 'warm';
    // Module state may be behind it, so from here on each trial gets an instance of its own.
    this.isolation = 'instance';
    this.unrepeated ??= seen;
    return wasWarm ? {} : this.settled(await asFlaky(this.fresh, this.unrepeated));
  }

  private settled(failure: Failure): Ruling {
    this.unrepeated = undefined;
    return { failure };
  }
}
