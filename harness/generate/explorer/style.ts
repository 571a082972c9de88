import type { Dice } from '../../contract/dice.js';
import type { Subject } from '../../contract/subject.js';
import { swarmOf } from '../generate-scenario.js';

/** A manner of play, which lasts for one stretch of one match. */
export interface Style {
  /** Commands on each tick, on average. */
  rate: number;
  /** How often each type is chosen. The types of legal commands are added as they turn up. */
  weights: Map<string, number>;
  /** How often a command is the last one again, as in a walk, or an earlier one of the match. */
  repeatRate: number;
  reuseRate: number;
  /** The chance that an input changes on a tick. */
  inputRate: number;
  /** How many commands are tried in turn until one changes the state. */
  tries: number;
}

const WEIGHT_CHANGE_RATE = 0.4;
const WEIGHT_MAX = 32;

export function styleOf(subject: Subject, dice: Dice): Style {
  const types = subject.legalCommands ? [] : Object.keys(subject.commands ?? {});
  const rates = subject.legalCommands
    ? [0.1, 0.5, 1, 1, 1, 1]
    : [0, 0.03, 0.1, 0.3, 0.6, 1, 1, 1, 1, 2];
  const rate = dice.pick(rates);
  const weights = new Map(types.map((type) => [type, 0]));
  for (const type of dice.chance(0.4) ? types : swarmOf(types, dice))
    weights.set(type, (weights.get(type) ?? 0) + 1);
  return {
    rate,
    weights,
    repeatRate: dice.pick([0, 0, 0.3, 0.6, 0.85]),
    reuseRate: dice.pick([0, 0, 0.3, 0.7]),
    inputRate: dice.pick([0.02, 0.05, 0.15, 0.4]),
    tries: dice.pick([1, 6, 6]),
  };
}

/**
 * A style with one thing changed. What led to a kept moment tends to lead on from it, so over the
 * generations the search learns how this game is played well.
 */
export function varyStyle(parent: Style, subject: Subject, dice: Dice): Style {
  const style = { ...parent, weights: new Map(parent.weights) };
  if (style.weights.size > 0 && dice.chance(WEIGHT_CHANGE_RATE)) {
    const [type, weight] = dice.pick([...style.weights]);
    const changed = dice.chance(0.5) ? Math.max(1, 2 * weight) : weight >> 1;
    // A legal type may be the only one, so it always keeps a share.
    const least = subject.legalCommands ? 1 : 0;
    style.weights.set(type, Math.max(least, Math.min(changed, WEIGHT_MAX)));
    return style;
  }
  const other = styleOf(subject, dice);
  const key = dice.pick(Object.keys(other) as (keyof Style)[]);
  return { ...style, [key]: other[key] };
}
