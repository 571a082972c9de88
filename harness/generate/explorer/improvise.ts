import { isDeepStrictEqual } from 'node:util';
import type { Dice } from '../../contract/dice.js';
import type { Subject } from '../../contract/subject.js';
import { isInput } from '../../contract/subject.js';
import { storable } from '../../contract/tagged-json.js';
import type { CommandWriter, WrittenCommand } from '../command-writer.js';
import type { Playthrough } from './playthrough.js';
import type { Style } from './style.js';

/** What the search has learnt of the command types, over all its matches. */
export interface Experience {
  /** Those that have been seen to change the state at once. Others may act later, as a queue does. */
  direct: Set<string>;
  /** How many commands have been written, and how many digests made, for the count of work. */
  written: number;
  digests: number;
}

/** Plays ticks with new commands, in one style. */
export class Improviser {
  private last: WrittenCommand | undefined;
  /** The command types, each as often as its weight. */
  private readonly swarm: string[];

  constructor(
    private readonly subject: Subject,
    private readonly play: Playthrough,
    private readonly writer: CommandWriter,
    private readonly style: Style,
    private readonly dice: Dice,
    private readonly experience: Experience,
  ) {
    this.swarm = this.byWeight([...style.weights.keys()]);
  }

  /** Plays the next tick, up to its step. */
  async beginTick(): Promise<void> {
    const { subject, play, style, dice } = this;
    for (const type in subject.inputs) {
      if (dice.chance(style.inputRate)) play.hold(this.write(type, play.match.ticks + 1)[0]);
    }
    await play.beginTick();
    for (let left = style.rate; left > 0 && !play.peer.hasEnded; left--) {
      if (left < 1 && !dice.chance(left)) break;
      await (subject.legalCommands ? this.playLegal() : this.playGenerated());
    }
  }

  private async playLegal(): Promise<void> {
    const { dice, last } = this;
    const { weights } = this.style;
    const legal = await this.play.peer.legalCommands();
    if (legal.length === 0) return;
    // Each type gets its share, however many forms it has: one way to pass, fifty to move.
    const types = [...new Set(legal.map(({ type }) => type))];
    for (const type of types) if (!weights.has(type)) weights.set(type, dice.pick([1, 4, 4, 16]));
    const chosen = dice.pick(this.byWeight(types));
    const isRepeat = last && dice.chance(this.style.repeatRate);
    const again =
      isRepeat &&
      legal.find(({ type, args }) => type === last.type && isDeepStrictEqual(args, last.args));
    const { type, args } = again || dice.pick(legal.filter(({ type }) => type === chosen));
    this.last = {
      tick: this.play.match.ticks,
      type,
      args: storable(args, `legalCommands(): ${type}`),
    };
    await this.play.apply(this.last);
  }

  private async playGenerated(): Promise<void> {
    const { play, style, experience } = this;
    const before = style.tries > 1 ? await this.digest() : undefined;
    for (let tries = 0; tries < style.tries && this.swarm.length > 0; tries++) {
      const commands = this.next(tries === 0);
      for (const command of commands) await play.apply(command);
      const command = commands.at(-1);
      this.last = command;
      if (before === undefined || commands.length !== 1 || !command) return;
      const after = await this.digest();
      if (after !== before)
        return void (after !== undefined && experience.direct.add(command.type));
      if (play.peer.hasEnded || !experience.direct.has(command.type)) return;
      play.takeBack();
      this.writer.forget(command);
    }
  }

  private next(mayRepeat: boolean): WrittenCommand[] {
    const { dice, style, play } = this;
    const { commands, ticks } = play.match;
    let again = mayRepeat && dice.chance(style.repeatRate) ? this.last : undefined;
    if (!again && dice.chance(style.reuseRate)) again = dice.pick(commands);
    const isRepeatable = again && !again.makes?.length && !isInput(this.subject, again);
    return again && isRepeatable ? [again] : this.write(dice.pick(this.swarm), ticks);
  }

  private byWeight(types: string[]): string[] {
    return types.flatMap((type) => Array<string>(this.style.weights.get(type) ?? 0).fill(type));
  }

  private write(type: string, tick: number): WrittenCommand[] {
    this.experience.written++;
    return this.writer.write(type, tick);
  }

  private digest(): Promise<number | undefined> {
    this.experience.digests++;
    return this.play.peer.observer.digestInMidTick();
  }
}
