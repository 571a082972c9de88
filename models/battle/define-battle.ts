import {
  DEFAULT_DIFFERENCES,
  type Difference,
  defineSubject,
  type Peer,
  type Subject,
} from '../../harness/contract/index.js';
import { listRegistry, unhashedPaths } from '../ecs/index.js';
import { ordinaryImpulseArgs } from './agents/commands/blows.js';
import { ordinarySpawnArgs } from './agents/commands/spawn.js';
import { Battle } from './core/battle.js';
import type { Commands, Defect, Feature } from './core/feature.js';
import { MODES } from './core/modes.js';
import { createRuleset, type Ruleset } from './core/ruleset.js';
import { simulate } from './core/simulation.js';
import { DEFECTS } from './defects/index.js';
import { FEATURES } from './features.js';

/** Under `fma`, `extended-precision` and `rounding`, any real float code diverges. */
const TOLERATED: readonly Difference[] = ['ftz', 'daz', ...DEFAULT_DIFFERENCES];

/** The commands that can set tiny start values, without them. They do the same as before. */
const ORDINARY_ARGS = { spawn: ordinarySpawnArgs, impulse: ordinaryImpulseArgs };

/** Where the engine's rows stand in another order than the kinds' fragments. */
const FIRST_ROWS = [
  'FFxConfig_Final',
  'FLootParams',
  'FLootParamsRT',
  'FLootVisualizing',
  'FLootMoving_Ballistic',
  'FLootMoving_Interped_Spawn',
  'FLootMoving_Interped_Gather',
];

export interface BattleOptions extends Pick<Subject, 'ticks' | 'runs'> {
  /** Names the corpus folder and the report. Default: `battle`. */
  name?: string;
  /** Added to the built-in ones. */
  features?: readonly Feature[];
  /** Added to the built-in ones. */
  defects?: readonly Defect[];
  /** Whether commands may set values that are about to go subnormal. Default: true. */
  tinyStartValues?: boolean;
  /** Whether a write that would be lost throws. Default: true once a feature or defect is added. */
  checksWrites?: boolean;
}

function mapValues<From, To>(table: Readonly<Record<string, From>>, map: (value: From) => To) {
  return Object.fromEntries(Object.entries(table).map(([key, value]) => [key, map(value)]));
}

function generatorsOf(commands: Commands) {
  return mapValues(commands, ({ args }) => args);
}

/** The battle as a subject, with any features of your own. */
export function defineBattle(options: BattleOptions = {}): Subject {
  const {
    name = 'battle',
    features: added = [],
    defects: planted = [],
    tinyStartValues = true,
    // The built-in features are type-checked, and their tests play them with the checks on.
    checksWrites = added.length + planted.length > 0,
    ticks = 300,
    runs,
  } = options;
  const features = [...FEATURES, ...added];
  const defects = [...DEFECTS, ...planted];
  const sound = createRuleset(features);
  const rulesets = new Map<string | undefined, Ruleset>([[undefined, sound]]);

  function rulesetWith(defectName: string | undefined): Ruleset {
    let ruleset = rulesets.get(defectName);
    if (!ruleset) {
      const defect = defects.find((one) => one.name === defectName);
      if (!defect) throw new TypeError(`The battle has no defect "${defectName}".`);
      ruleset = createRuleset([...features, defect]);
      rulesets.set(defectName, ruleset);
    }
    return ruleset;
  }

  return defineSubject({
    name,
    ticks,
    runs,
    commands: { ...generatorsOf(sound.commands), ...(tinyStartValues ? {} : ORDINARY_ARGS) },
    localCommands: generatorsOf(sound.localCommands),
    faults: generatorsOf(sound.faults),
    differences: TOLERATED,
    modes: mapValues(MODES, (profile) => ({ unhashed: unhashedPaths(sound.registry, profile) })),
    registry: { ...listRegistry(sound.registry, FIRST_ROWS), macroPrefix: 'MB_FOR_EACH_' },
    probes: features.flatMap(({ probes = [] }) => probes),
    defects: Object.fromEntries(defects.map((defect) => [defect.name, defect.description])),
    create(peer: Peer) {
      const ruleset = rulesetWith(peer.defect);
      const profile = MODES[peer.mode ?? 'full'];
      return simulate(
        new Battle(peer, profile, ruleset.registry, ruleset.rules, checksWrites),
        ruleset,
      );
    },
  });
}
