import type { Dice } from '../../contract/dice.js';
import type { Subject } from '../../contract/subject.js';
import { isInput } from '../../contract/subject.js';
import type { LabelSlots } from '../../load/label-slots.js';
import { branchCounters } from '../../runtime/branches.js';
import { andThen } from '../../runtime/match.js';
import { STAGE } from '../../runtime/protocol.js';
import type { WrittenCommand } from '../command-writer.js';
import { CommandWriter } from '../command-writer.js';
import type { FeatureReader } from './features.js';
import type { Experience } from './improvise.js';
import { Improviser } from './improvise.js';
import type { Playthrough } from './playthrough.js';
import type { Style } from './style.js';
import type { WorkMeter } from './work-meter.js';

/** Called after each tick of a stretch. */
export type Look = (session: Session) => Promise<void> | undefined;

/** What all of an explorer's matches have in common. */
interface Shared {
  subject: Subject;
  labels: LabelSlots;
  reader: FeatureReader;
  work: WorkMeter;
  experience: Experience;
}

/** Plays one explored match in stretches, of earlier commands or of new ones. */
export class Session {
  readonly writer: CommandWriter;

  constructor(
    readonly play: Playthrough,
    private readonly dice: Dice,
    private readonly shared: Shared,
  ) {
    this.writer = new CommandWriter(shared.subject, shared.labels, dice);
  }

  /** Plays the commands after one tick and up to another, from wherever the match now is. */
  async replay(commands: WrittenCommand[], from: number, to: number, look?: Look): Promise<void> {
    const { play, writer } = this;
    const { subject } = this.shared;
    const isMoved = from > 0 || play.match.ticks > 0;
    let next = 0;
    while (next < commands.length && commands[next].tick <= from) next++;
    for (let tick = from + 1; tick <= to && play.canGoOn; tick++) {
      const first = next;
      for (; next < commands.length && commands[next].tick === tick; next++) {
        if (isInput(subject, commands[next])) play.hold(commands[next]);
      }
      let pending = play.beginTick();
      if (pending) await pending;
      for (let at = first; at < next; at++) {
        const command = commands[at];
        if (isInput(subject, command) || !writer.adopt(command, play.match.ticks)) continue;
        if (isMoved && subject.legalCommands && !(await play.peer.isLegal(command))) continue;
        pending = play.apply(command);
        if (pending) await pending;
      }
      pending = look ? andThen(play.peer.step(), () => look(this)) : play.peer.step();
      if (pending) await pending;
    }
  }

  async improvise(ticks: number, style: Style, look?: Look): Promise<void> {
    const { play, writer, dice } = this;
    const { subject, experience } = this.shared;
    const improviser = new Improviser(subject, play, writer, style, dice, experience);
    for (let left = ticks; left > 0 && play.canGoOn; left--) {
      await improviser.beginTick();
      const pending = andThen(play.peer.step(), () => look?.(this));
      if (pending) await pending;
    }
  }

  /** Reads the features of this moment, and aims the next commands at what the state holds. */
  async read(): Promise<void> {
    const { play, writer } = this;
    const { reader, work } = this.shared;
    const counters = branchCounters();
    await play.peer.enter('state', STAGE.observe);
    const state = play.peer.simulation.state();
    work.isRemote ||= state instanceof Promise;
    reader.read(await state, counters);
    writer.live = { labels: reader.labels, tick: play.match.ticks };
    writer.aimed.hints = reader.hints;
    work.chargeReading(reader.nodes, counters);
  }
}
