import type { Battle } from '../core/battle.js';
import { debuffs } from './kind.js';

const CAUSERS_MAX = 4;

/** An agent's debuffs of one sort, without those that have ended. */
export function liveCausers({ world }: Battle, causers: readonly number[]): number[] {
  return causers.filter((id) => world.find(debuffs, id));
}

/** The same with one more, if there is room. A debuff that its victim does not list ends. */
export function withCauser(battle: Battle, causers: readonly number[], id: number): number[] {
  return [...liveCausers(battle, causers), id].slice(0, CAUSERS_MAX);
}
