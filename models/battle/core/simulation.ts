import type { Command, Simulation } from '../../../harness/contract/index.js';
import { worldState, worldStateBytes } from '../../ecs/index.js';
import type { Battle } from './battle.js';
import type { Commands } from './feature.js';
import { positionsOf } from './positions.js';
import { hashBattle, restoreBattle, saveBattle } from './protocol.js';
import type { Ruleset } from './ruleset.js';

/** Starts a battle, and gives it the methods that the harness calls. */
export function simulate(battle: Battle, ruleset: Ruleset) {
  const { world, peer } = battle;
  const { features } = ruleset;
  const frames = features.flatMap(({ frame }) => (frame ? [battle.rule(frame)] : []));
  const runFrom =
    (table: Commands) =>
    ({ type, args }: Command): void => {
      if (!Object.hasOwn(table, type)) throw new TypeError(`The battle has no command "${type}".`);
      battle.dropCaches();
      battle.rule(table[type].apply)(battle, args);
    };

  const simulation = {
    apply: runFrom(ruleset.commands),
    applyLocal: runFrom(ruleset.localCommands),
    injectFault: runFrom(ruleset.faults),
    step(): void {
      for (const systems of ruleset.phases) {
        battle.dropCaches();
        for (const { name, run } of systems) {
          run(battle);
          peer.mark(name);
        }
      }
      world.advanceTick();
    },
    frame(seconds: number): void {
      battle.dropCaches();
      for (const frame of frames) frame(battle, seconds);
    },
    state: () => worldState(world),
    stateBytes: () => worldStateBytes(world),
    positions: () => positionsOf(world),
    hash: () => battle.rule(hashBattle)(battle),
    snapshot: () => battle.rule(saveBattle)(battle),
    restore: (snapshot: Uint8Array) => battle.rule(restoreBattle)(battle, snapshot),
    dispose: () => world.dispose(),
  } satisfies Simulation;

  for (const { start, methods } of features) {
    if (start) battle.rule(start)(battle);
    Object.assign(simulation, methods?.(battle));
  }
  return simulation;
}
