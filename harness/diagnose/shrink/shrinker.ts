import { createHash } from 'node:crypto';
import { mapLeaves } from '../../contract/map-leaves.js';
import type { MatchScript, Scenario, TimedCommand, Trial } from '../../contract/scenario.js';
import { commandsBetween } from '../../contract/scenario.js';
import type { CommandList } from '../../contract/subject.js';
import { COMMAND_LISTS, isInput } from '../../contract/subject.js';
import { toTagged } from '../../contract/tagged-json.js';
import type { Isolation } from '../../drivers/peer-pool.js';
import { withoutUnusedParts } from '../../generate/without-unused-parts.js';
import type { LabelSlots } from '../../load/label-slots.js';
import { danglingLabels } from '../../load/label-slots.js';
import type { Executor, PlayOptions } from '../../play/executor.js';
import type { Failure } from '../../play/failure.js';
import { isInCall, looksLike } from '../../play/failure.js';
import type { Outcome } from '../../play/outcome.js';
import { focusOn, locate } from '../explain.js';

/** Shrinking is bounded by work that is the same on every machine. */
const ATTEMPTS_MAX = 8000;
const TICKS_PLAYED_MAX = 3_000_000;
/** The passes that search for more stop at this share, and leave the rest for tidying up. */
const SEARCH_SHARE = 0.75;
/** While a hang is shrunk, a call counts as hung after this many times the slowest healthy one. */
const HANG_FACTOR = 10;
const HANG_LIMIT_MS_MIN = 250;

export interface ShrinkOptions {
  isolation: Isolation;
  signal: AbortSignal | undefined;
  /** Keeps a new bug from shrinking into a known one on the same field. */
  isKnown?: (failure: Failure) => Promise<boolean>;
  /** Called with each simpler trial. */
  onProgress?: (trial: Trial) => void;
}

/** Holds the simplest trial so far, and takes another only if it shows the same failure. */
export class Shrinker {
  /** How the best trial fails. */
  failure: Failure;
  /** What happened in its play. */
  outcome: Outcome | undefined;
  private ticksPlayed = 0;
  private readonly tried = new Set<string>();
  private readonly kept: string[] = [];

  /** @param target The failure to keep: its kind, and its field or throw. */
  constructor(
    readonly executor: Executor,
    private readonly target: Failure,
    private readonly options: ShrinkOptions,
  ) {
    this.failure = target;
  }

  get best(): Trial {
    return this.failure.trial;
  }

  get scenario(): Scenario {
    return this.best.scenario;
  }

  get isSpent(): boolean {
    return this.spent > SEARCH_SHARE || this.options.signal?.aborted === true;
  }

  private get spent(): number {
    return Math.max(this.tried.size / ATTEMPTS_MAX, this.ticksPlayed / TICKS_PLAYED_MAX);
  }

  /** A shrinker of its own for another trial with the same failure. */
  fork(): Shrinker {
    const rival = new Shrinker(this.executor, this.target, {
      ...this.options,
      onProgress: undefined,
    });
    rival.failure = this.failure;
    return rival;
  }

  attemptScenario(change: Partial<Scenario>): Promise<boolean> {
    return this.attempt({ scenario: { ...this.scenario, ...change } });
  }

  /** Keeps the change if the failure stays. A trial that was tried before is not tried again. */
  async attempt(change: Partial<Trial>): Promise<boolean> {
    // Blame rests on the differences that are left, so those are tried whatever it costs.
    const isBlame =
      'engine' in change ||
      (change.scenario ?? this.scenario).differences !== this.scenario.differences;
    if (this.options.signal?.aborted || (this.spent >= 1 && !isBlame)) return false;
    const tidied = tidy({ ...this.best, ...change }, this.executor.loaded.labels);
    const candidate = await this.withoutIllegal(tidied);
    const key = keyOf(candidate);
    if (this.tried.has(key)) return false;
    this.tried.add(key);
    const isKept = await this.keepIfItShows(candidate);
    if (!isKept) return false;
    this.kept.push(key);
    this.options.onProgress?.(candidate);
    return true;
  }

  /** Lets later passes go back to a trial that showed the failure, which a random walk has left. */
  allowReturns(): void {
    for (const key of this.kept.splice(0).slice(0, -1)) this.tried.delete(key);
  }

  /** Whether a trial shows the failure in each of several plays, or hides it in each. */
  async always(wanted: 'shows' | 'hides', trial: Trial, plays: number): Promise<boolean> {
    const candidate = tidy(trial, this.executor.loaded.labels);
    this.tried.add(keyOf(candidate));
    for (let play = 0; play < plays; play++) {
      if ((await this.keepIfItShows(candidate)) !== (wanted === 'shows')) return false;
    }
    return true;
  }

  /** What a cut has made illegal goes too, and so does a second command that it has put on one tick. */
  private async withoutIllegal(trial: Trial): Promise<Trial> {
    const { subject } = this.executor.loaded;
    if (!subject.legalCommands) return trial;
    const filtered = (
      { scenario }: Trial,
      keeps: (command: TimedCommand, match: MatchScript) => boolean,
    ) => {
      const filter = <Match extends MatchScript>(match: Match) => ({
        ...match,
        commands: match.commands.filter((command) => keeps(command, match)),
      });
      return { ...trial, scenario: { ...filter(scenario), history: scenario.history.map(filter) } };
    };
    const isFirstOnTick = (command: TimedCommand, { commands }: MatchScript) =>
      isInput(subject, command) ||
      command ===
        commandsBetween(commands, command.tick - 1, command.tick).find(
          (other) => !isInput(subject, other),
        );
    const { scenario } = this.target.trial;
    // A recorded match may have had several on a tick from the start.
    const isPaced = scenario.commands.every((command) => isFirstOnTick(command, scenario));
    const paced = isPaced ? filtered(trial, isFirstOnTick) : trial;
    const illegal = new Set(await this.executor.illegalCommands(paced));
    return filtered(paced, (command) => !illegal.has(command));
  }

  private async keepIfItShows(trial: Trial): Promise<boolean> {
    this.ticksPlayed += trial.scenario.ticks;
    const { executor, target } = this;
    const options = this.playOptions();
    // A candidate often fails where the best trial does, which saves a second play.
    const outcome = await executor.play(trial, {
      ...options,
      focus: focusOn(this.failure.between),
    });
    if (outcome.failure?.kind !== target.kind) return false;
    const failure = await locate(executor, outcome.failure, options);
    if (!failure || !looksLike(failure, target)) return false;
    if (await this.options.isKnown?.(failure)) return false;
    [this.failure, this.outcome] = [failure, outcome];
    return true;
  }

  private playOptions(): PlayOptions {
    const { executor, target } = this;
    const scaledMs = Math.max(HANG_LIMIT_MS_MIN, HANG_FACTOR * executor.slowestCallMs);
    const hangsIn = { system: target.system, timeoutMs: Math.min(scaledMs, executor.timeoutMs) };
    return {
      isolation: this.options.isolation,
      // A throw says where it came from. A peer that hangs or dies must have said so beforehand.
      announce: isInCall(target) && target.peerError?.trace === undefined,
      hangsIn: target.kind === 'hang' ? hangsIn : undefined,
    };
  }
}

const keyOf = (trial: Trial) =>
  createHash('sha1')
    .update(JSON.stringify(toTagged(trial)))
    .digest('base64');

/** One list of commands in the best trial. */
export interface ListView {
  /** The subject's table that its types come from. */
  table: CommandList;
  get(): readonly TimedCommand[];
  attempt(commands: TimedCommand[]): Promise<boolean>;
}

export function attemptEarlierMatch(
  shrinker: Shrinker,
  index: number,
  change: Partial<MatchScript>,
) {
  const { history } = shrinker.scenario;
  return shrinker.attemptScenario({
    history: history.with(index, { ...history[index], ...change }),
  });
}

export function commandLists(shrinker: Shrinker): ListView[] {
  const own = COMMAND_LISTS.map(
    (table): ListView => ({
      table,
      get: () => shrinker.scenario[table],
      attempt: (commands) => shrinker.attemptScenario({ [table]: commands }),
    }),
  );
  const earlier = shrinker.scenario.history.flatMap((_, index) =>
    (['commands', 'localCommands'] as const).map(
      (table): ListView => ({
        table,
        get: () => shrinker.scenario.history[index][table] ?? [],
        attempt: (commands) => attemptEarlierMatch(shrinker, index, { [table]: commands }),
      }),
    ),
  );
  return [...own, ...earlier];
}

const TICK_SLOT = /\/(tick|[^/]*Tick)$/;

/** A plan with each of its ticks replaced. */
export function mapPlanTicks(plan: unknown, move: (tick: number) => number): unknown {
  return mapLeaves(plan, (leaf, slot) =>
    typeof leaf === 'number' && TICK_SLOT.test(slot) ? move(leaf) : leaf,
  );
}

export function planTicks(plan: unknown): number[] {
  const ticks: number[] = [];
  mapPlanTicks(plan, (tick) => ticks.push(tick));
  return ticks;
}

function tidyScript<Script extends MatchScript & Partial<Pick<Scenario, CommandList>>>(
  script: Script,
  labels: LabelSlots,
): Script {
  const dangling = danglingLabels(script, labels);
  const lists = COMMAND_LISTS.filter((list) => list in script).map((list) => [
    list,
    script[list]?.filter((command) => command.tick <= script.ticks && !dangling.has(command)),
  ]);
  return { ...script, ...Object.fromEntries(lists) };
}

/** Drops what a cut has orphaned, so that a candidate is a trial that could have been generated. */
export function tidy(trial: Trial, labels: LabelSlots): Trial {
  const scenario = tidyScript(withoutUnusedParts(trial.scenario), labels);
  return {
    ...trial,
    scenario: { ...scenario, history: scenario.history.map((match) => tidyScript(match, labels)) },
    plan: mapPlanTicks(trial.plan, (tick) => Math.min(tick, scenario.ticks)),
  };
}
