import type { FloatMode, Peer } from '../../../harness/contract/index.js';
import { createFloatUnit } from '../../../harness/differences/fp/create-float-unit.js';
import type { Agent } from '../agents/kind.js';
import { agentLabelled } from '../agents/queries.js';
import { Battle } from '../core/battle.js';
import type { Feature } from '../core/feature.js';
import { MODES } from '../core/modes.js';
import { createRuleset } from '../core/ruleset.js';
import { simulate } from '../core/simulation.js';
import { FEATURES } from '../features.js';

export interface RigOptions {
  seed?: number;
  mode?: string;
  fp?: Partial<FloatMode>;
  localPlayer?: number;
  /** Features or defects, added to the built-in features. */
  features?: readonly Feature[];
  checksWrites?: boolean;
}

const SOUND = createRuleset(FEATURES);

/** One peer's battle, driven by hand. */
export function startBattle(options: RigOptions = {}) {
  const { seed = 1, mode = 'full', fp = {}, localPlayer = 0, features, checksWrites } = options;
  const ruleset = features ? createRuleset([...FEATURES, ...features]) : SOUND;
  const declared = new Set(ruleset.features.flatMap(({ probes = [] }) => probes));
  const reached = new Set<string>();
  const peer: Peer = {
    seed,
    mode,
    localPlayer,
    setup: undefined,
    defect: undefined,
    index: 0,
    count: 2,
    watchesMarks: false,
    differences: new Set(),
    fp: createFloatUnit(fp),
    mark() {},
    detected() {},
    repaired() {},
    reached(probe) {
      if (!declared.has(probe)) throw new Error(`No feature lists the probe "${probe}".`);
      reached.add(probe);
    },
  };
  const battle = new Battle(peer, MODES[mode], ruleset.registry, ruleset.rules, checksWrites);
  const simulation = simulate(battle, ruleset);
  let labelCount = 0;

  /** Applies a `spawn` command. Labels count up from `agent#1`. */
  function spawn(args: object = {}): Agent {
    const id = `agent#${++labelCount}`;
    simulation.apply({ type: 'spawn', args: { id, team: 0, x: 0, y: 0, ...args } });
    return agentLabelled(battle, id) as Agent;
  }

  return {
    battle,
    world: battle.world,
    simulation,
    reached,
    apply(type: string, args: unknown): void {
      simulation.apply({ type, args });
    },
    spawn,
    /** An agent that is active at once, and does nothing until it is told to. */
    dummy: (args: object = {}) =>
      spawn({ control: 'player', toggled: ['appear', 'defence'], ...args }),
    step(ticks = 1): void {
      for (let tick = 0; tick < ticks; tick++) simulation.step();
    },
    /** Steps until something holds, and returns how many ticks that took. */
    until(holds: () => unknown, ticksMax = 600): number {
      for (let ticks = 0; ticks <= ticksMax; ticks++) {
        if (holds()) return ticks;
        simulation.step();
      }
      throw new Error(`Still not true after ${ticksMax} ticks: ${holds}`);
    },
  };
}
