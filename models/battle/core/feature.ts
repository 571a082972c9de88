import type * as fc from 'fast-check';
import type { Simulation } from '../../../harness/contract/index.js';
import type { Attachment, Fragment, Kind, PartType } from '../../ecs/index.js';
import type { Battle } from './battle.js';
import type { Replacement } from './rule.js';

/** The parts of a tick, in order. Within one, systems run in the order of their features. */
export const PHASES = ['prepare', 'decide', 'move', 'attach', 'strike', 'resolve'] as const;

export type System = (battle: Battle) => void;

export interface BattleCommand<Args = unknown> {
  readonly args: fc.Arbitrary<Args>;
  apply(battle: Battle, args: Args): void;
}

/** A command's generator, with what it does. */
export function command<Args>(
  args: fc.Arbitrary<Args>,
  apply: (battle: Battle, args: Args) => void,
): BattleCommand<Args> {
  return { args, apply };
}

export type Commands = Readonly<Record<string, BattleCommand>>;

/** One part of the game. Snapshot, hash, diff, audit and repair follow from what it declares. */
export interface Feature {
  readonly kinds?: readonly Kind[];
  /** Fragments for the kinds of other features. */
  readonly attachments?: readonly Attachment[];
  /** Counters and pools, read as `world.globals.get(fragment)`. */
  readonly worldFragments?: readonly Fragment[];
  /** State that is not made of entities. */
  readonly parts?: readonly PartType[];
  /** Fragments that stand in for those of the same name. */
  readonly overrides?: readonly Fragment[];
  readonly replaces?: readonly Replacement[];
  readonly commands?: Commands;
  readonly localCommands?: Commands;
  readonly faults?: Commands;
  /** Phase → the name that a report shows → system. */
  readonly systems?: { readonly [Phase in (typeof PHASES)[number]]?: Record<string, System> };
  readonly probes?: readonly string[];
  /** Sets up tick 0. */
  readonly start?: System;
  /** Renders a frame. It may write only presentation and excused fields. */
  readonly frame?: (battle: Battle, seconds: number) => void;
  /** Further methods of the simulation, such as those of targeted repair. */
  readonly methods?: (battle: Battle) => Partial<Simulation>;
}

/** A bug planted on purpose: a last feature, which replaces a rule or a fragment. */
export interface Defect extends Pick<Feature, 'replaces' | 'overrides'> {
  readonly name: string;
  readonly description: string;
}
