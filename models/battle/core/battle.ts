import type { Peer } from '../../../harness/contract/index.js';
import { type HashProfile, type Registry, World } from '../../ecs/index.js';
import { Maths, STEP_SECONDS } from '../maths/maths.js';
import type { Rule } from './rule.js';

type Build<Value> = (battle: Battle) => Value;

/** One match on one peer, as systems and commands see it. */
export class Battle {
  /** All replicated state. Nothing else outlives a restore. */
  readonly world: World;
  readonly maths: Maths;
  private readonly caches = new Map<Build<unknown>, unknown>();
  private readonly locals = new Map<Build<unknown>, unknown>();

  constructor(
    readonly peer: Peer,
    readonly profile: HashProfile,
    registry: Registry,
    private readonly rules: ReadonlyMap<Rule, Rule>,
    checksWrites = true,
  ) {
    this.world = new World(registry, { seed: peer.seed, fp: peer.fp, checksWrites });
    this.maths = new Maths(peer.fp);
  }

  /** Seconds since the match began. A product, since a running sum would drift. */
  get time(): number {
    return this.maths.f64.mul(this.world.tick, STEP_SECONDS);
  }

  /** A rule, as the features and the defect of this match have left it. */
  rule<Wanted extends Rule>(rule: Wanted): Wanted {
    return (this.rules.get(rule) ?? rule) as Wanted;
  }

  /** Counts one of the probes that a feature lists. */
  reached(probe: string): void {
    this.peer.reached(probe);
  }

  /**
   * Something worked out from the world, such as a spatial grid. It lasts for one phase or one
   * command, so it is never stale after a restore or a repair.
   */
  cached<Value>(build: Build<Value>): Value {
    return this.remember(this.caches, build);
  }

  /** This peer's own state, such as its selection. No simulation field may depend on it. */
  local<Value>(build: Build<Value>): Value {
    return this.remember(this.locals, build);
  }

  dropCaches(): void {
    if (this.caches.size > 0) this.caches.clear();
  }

  private remember<Value>(values: Map<Build<unknown>, unknown>, build: Build<Value>): Value {
    let value = values.get(build) as Value | undefined;
    if (value === undefined) {
      value = build(this);
      values.set(build, value);
    }
    return value;
  }
}
