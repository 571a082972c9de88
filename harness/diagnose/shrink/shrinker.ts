import type { Difference } from '../../contract/differences.js';
import type { Scenario } from '../../contract/scenario.js';
import { toTagged } from '../../contract/tagged-json.js';
import type { Trial } from '../../contract/trial.js';
import type { Isolation } from '../../drivers/seat.js';
import type { PlayOptions, Table } from '../../play/table.js';
import type { Focus } from '../../runtime/protocol.js';
import { focusOn, type Identity, kindOf, pairOf, shows, symptomOf } from '../symptom.js';
import { tidy } from './tidy.js';

const ATTEMPTS_MAX = 3000;
/** While a hang is shrunk, a call counts as hung after this many times the slowest healthy one. */
const HANG_FACTOR = 10;
const HANG_LIMIT_MS_MIN = 250;

export interface ShrinkOptions {
  isolation: Isolation;
  signal: AbortSignal | undefined;
  /** Called with each simpler trial. */
  onProgress?: (trial: Trial) => void;
}

/** Holds the simplest trial so far, and takes another only if it shows the same failure. */
export class Shrinker {
  failureTick: number;
  /** The differences that the subject met in the best trial. */
  effects: ReadonlySet<Difference>;
  methods: readonly string[] = [];
  private readonly tried = new Set<string>();
  /** Where the best trial fails. A candidate often fails there too, which saves a second play. */
  private focus: Focus[] = [];

  constructor(
    readonly table: Table,
    public best: Trial,
    private readonly identity: Identity,
    private readonly options: ShrinkOptions,
  ) {
    this.failureTick = best.scenario.ticks;
    this.effects = new Set(best.scenario.differences);
  }

  get scenario(): Scenario {
    return this.best.scenario;
  }

  /** A shrinker of its own for another trial with the same failure. */
  fork(): Shrinker {
    return new Shrinker(this.table, this.best, this.identity, {
      ...this.options,
      onProgress: undefined,
    });
  }

  attemptScenario(change: Partial<Scenario>): Promise<boolean> {
    return this.attempt({ scenario: { ...this.scenario, ...change } });
  }

  /** Keeps the change if the failure stays. A trial that was tried before is not tried again. */
  async attempt(change: Partial<Trial>): Promise<boolean> {
    if (this.options.signal?.aborted || this.tried.size >= ATTEMPTS_MAX) return false;
    const candidate = tidy({ ...this.best, ...change }, this.table.loaded.labels);
    const key = JSON.stringify(toTagged(candidate));
    if (this.tried.has(key)) return false;
    this.tried.add(key);

    const playOptions = this.playOptions();
    const outcome = await this.table.play(candidate, { ...playOptions, focus: this.focus });
    if (!outcome.failure || kindOf(outcome.failure) !== this.identity.kind) return false;
    const symptom = await symptomOf(this.table, candidate, outcome, playOptions);
    if (!symptom || !shows(symptom, this.identity)) return false;

    this.best = candidate;
    this.failureTick = symptom.tick;
    this.methods = outcome.methods;
    // A peer that hung or died has told nothing of what it met.
    this.effects = symptom.system ? new Set(candidate.scenario.differences) : outcome.tally.effects;
    this.focus = focusOn(pairOf(outcome) ?? []);
    this.options.onProgress?.(candidate);
    return true;
  }

  private playOptions(): PlayOptions {
    const { table, identity, options } = this;
    const scaledMs = Math.max(HANG_LIMIT_MS_MIN, HANG_FACTOR * table.slowestCallMs);
    return {
      isolation: options.isolation,
      announce: identity.kind === 'hang' || identity.kind === 'crash',
      suspect:
        identity.kind === 'hang'
          ? { system: identity.system, timeoutMs: Math.min(scaledMs, table.timeoutMs) }
          : undefined,
    };
  }
}
