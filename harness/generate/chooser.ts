import type { Dice } from '../contract/dice.js';
import { isInput, type Subject } from '../contract/subject.js';
import type { LabelSlots } from '../load/label-slots.js';
import { CommandWriter, type WrittenCommand } from './command-writer.js';
import type { LiveValues } from './live-values.js';
import type { Odds } from './odds.js';

/** Chooses the moves of one match, for blind play and for the guided search alike. */
export class Chooser {
  readonly writer: CommandWriter;

  /**
   * @param odds They may be changed between moves.
   * @param live Given where the match is played while it is chosen.
   */
  constructor(
    private readonly subject: Subject,
    labels: LabelSlots,
    private readonly dice: Dice,
    public odds: Odds,
    live?: LiveValues,
  ) {
    this.writer = new CommandWriter(subject, labels, dice, this, live);
  }

  /**
   * One move, after any that make what it names. With `legalCommands` it is only a choice, which the
   * peer that leads turns into a legal move.
   *
   * @param played The match's commands so far.
   */
  move(tick: number, played: readonly WrittenCommand[], mayRepeat = true): WrittenCommand[] {
    const { dice, odds, subject } = this;
    const isRepeat = mayRepeat && dice.chance(odds.repeatRate);
    let again = isRepeat ? played.at(-odds.repeatLength) : undefined;
    if (!again && dice.chance(odds.reuseRate)) again = dice.pick(played);
    if (again?.makes?.length || (again && isInput(subject, again))) again = undefined;
    if (subject.legalCommands) {
      const fresh = { taste: odds.taste, draw: dice.between(0, 0x7fffffff) };
      const orElse = (isRepeat && again?.orElse) || fresh;
      return [{ type: '', args: undefined, ...(isRepeat && again), tick, orElse }];
    }
    if (again) return [{ ...again, tick }];
    return odds.swarm.length > 0 ? this.writer.write(dice.pick(odds.swarm), tick) : [];
  }

  /** The changes of inputs after one tick and up to another. */
  inputChanges(fromTick: number, toTick: number): WrittenCommand[] {
    const types = Object.keys(this.subject.inputs ?? {});
    const changes: WrittenCommand[] = [];
    for (let tick = fromTick + 1; tick <= toTick && types.length > 0; tick++) {
      for (const type of types)
        if (this.dice.chance(this.odds.inputRate)) changes.push(...this.writer.write(type, tick));
    }
    return changes;
  }
}
