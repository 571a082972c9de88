import type { DebuffParams } from '../debuffs/debuff-params.js';
import type { Agent } from './kind.js';
import type { DamageType } from './vocabulary.js';

/** What all agents of one `FSubType.Index` have in common. In metres and seconds. */
interface Unit {
  readonly health: number;
  readonly speed: number;
  readonly flyingHeight: number;
  /** How much more slowly than a soldier it turns. */
  readonly turnResistance: number;
  /** Taken off each normal hit. */
  readonly armour: number;
  readonly damage: number;
  readonly damageType: DamageType;
  readonly debuffs: DebuffParams;
  /** From its edge to its target's. */
  readonly range: number;
  readonly shoots: boolean;
  readonly coolSeconds: number;
  /** The score for killing it. */
  readonly bounty: number;
}

const SOLDIER: Unit = {
  health: 100,
  speed: 4,
  flyingHeight: 0,
  turnResistance: 0,
  armour: 4,
  damage: 36,
  damageType: 'normal',
  debuffs: {},
  range: 0.75,
  shoots: false,
  coolSeconds: 0.25,
  bounty: 10,
};

export const UNIT_NAMES = ['soldier', 'archer', 'brute', 'wasp'] as const;

const UNITS: readonly Unit[] = [
  SOLDIER,
  { ...SOLDIER, health: 70, armour: 0, damage: 24, range: 5, shoots: true, coolSeconds: 0.5 },
  {
    ...SOLDIER,
    health: 160,
    speed: 3,
    turnResistance: 1,
    damage: 48,
    damageType: 'ice',
    debuffs: { LaunchParams: { Speed: 5, Lift: 3 }, SlowParams: { Strength: 0.4, Seconds: 1 } },
    coolSeconds: 0.75,
    bounty: 25,
  },
  {
    ...SOLDIER,
    health: 50,
    speed: 6,
    flyingHeight: 1.5,
    armour: 0,
    damage: 12,
    damageType: 'poison',
    debuffs: { TemporalDmgParams: { Damage: 30, Segments: 3, Interval: 0.3 } },
    bounty: 5,
  },
];

export function unitAt(index: number): Unit {
  return UNITS[index & 3];
}

export function unitOf(agent: Agent): Unit {
  return unitAt(agent.FSubType.Index);
}
