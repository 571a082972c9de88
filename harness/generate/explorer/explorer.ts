// Decides what the guided search plays next. This folder runs inside a first peer,
// where a scenario costs no message and no comparison, and the harness calls these methods.

import { Dice } from '../../contract/dice.js';
import type { MatchScript } from '../../contract/scenario.js';
import type { Subject } from '../../contract/subject.js';
import { ticksOf } from '../../contract/subject.js';
import { copyOfArguments } from '../../contract/tagged-json.js';
import { LabelSlots } from '../../load/label-slots.js';
import { InputError } from '../../plumbing/input-error.js';
import { branchCounters } from '../../runtime/branches.js';
import type { ExtensionHost } from '../../runtime/host.js';
import { withLabels } from '../command-writer.js';
import { matchStart } from '../generate-scenario.js';
import type { SavedArchive } from './archive.js';
import { Archive } from './archive.js';
import type { Feature, Moment } from './features.js';
import { FeatureReader } from './features.js';
import type { Experience } from './improvise.js';
import type { ExploringPeer, MatchStart } from './playthrough.js';
import { Playthrough, scriptOf } from './playthrough.js';
import { type Look, Session } from './session.js';
import { type Style, styleOf, varyStyle } from './style.js';
import { WorkMeter } from './work-meter.js';

export interface ExplorerOptions {
  /** Seeds every choice. */
  key: string;
  defect: string | undefined;
  /** The subject runs WebAssembly, whose branches are not counted. */
  hasUncountedCode: boolean;
  archive?: SavedArchive;
}

/** A scenario that is worth comparing. */
export interface Find {
  match: MatchScript;
  notableTicks: number[];
  /** What went wrong while it was explored, if anything did. */
  trouble?: string;
}

const READINGS_PER_STRETCH = 20;
/** How far a scenario goes on, as a share of `ticks`. Whole matches pay at first, and seldom later. */
const LENGTH_SHARES = [0.01, 0.015, 0.02, 0.03, 0.06, 0.12, 0.25];
const WHOLE_MATCH_RATE = 0.02;
const WHOLE_MATCHES_AT_FIRST = 30;
const INHERITED_STYLE_RATE = 0.85;
const MUTATION_RATE = 0.25;
const COMMAND_COST_TICKS = 0.25;
const CRASHES_MAX = 8;
const NOTABLE_TICKS_MAX = 4;
const CLOSE_LOOK_TICKS = 100;
const PRINTED_PER_TICK_MAX = 4000;
const READINGS_PER_RECORDING = 2000;
/** Commands are no longer left out as idle once this share of the checks has shown that they were not. */
const MISLED_SHARE_MAX = 0.05;

export default class Explorer {
  private readonly subject: Subject;
  private readonly labels: LabelSlots;
  private readonly archive: Archive;
  private readonly dice: Dice;
  private readonly host: ExploringPeer;
  private readonly experience: Experience = { direct: new Set(), written: 0, digests: 0 };
  private readonly work: WorkMeter;
  private printedStateMax = 0;
  private checks = 0;
  private misled = 0;
  private readonly crashSites = new Set<string>();
  private readonly crashes: Find[] = [];

  constructor({ subject, startMatch }: ExtensionHost, options: ExplorerOptions) {
    this.subject = subject;
    this.labels = new LabelSlots(subject);
    this.archive = new Archive(
      new FeatureReader(Object.keys(subject.ignore ?? {})),
      options.archive,
    );
    this.dice = new Dice(options.key);
    this.work = new WorkMeter(options.hasUncountedCode);
    this.host = {
      journal: undefined,
      startMatch: ({ seed, setup, mode }) =>
        startMatch({ seed, setup: copyOfArguments(setup), mode, defect: options.defect }),
    };
  }

  keepJournal(path: string): void {
    this.host.journal = path;
  }

  save(): SavedArchive {
    return this.archive.save();
  }

  /** Explores until either limit is met. `idle` counts the scenarios since the last find. */
  async explore(limits: { scenarios: number; work: number }) {
    const { archive } = this;
    let scenarios = 0;
    this.work.reset();
    for (; scenarios < limits.scenarios && this.work.spent < limits.work; scenarios++) {
      archive.startScenario();
      await this.goOnFrom(archive.pick(this.dice));
    }
    const idle = archive.scenario - archive.foundIn;
    return { scenarios, work: this.work.spent, idle, crashes: this.crashes.splice(0) };
  }

  /** Takes the moments of a recorded match into the archive. */
  async learn(recording: MatchScript): Promise<void> {
    const commands = recording.commands.map((command) => withLabels(command, this.labels));
    const ticksMax = recording.ticks + ticksOf(this.subject);
    const look = this.everyFew(recording.ticks, READINGS_PER_RECORDING);
    this.archive.startScenario();
    await this.inMatch({ ...recording, ticksMax }, this.dice, (session) =>
      session.replay(commands, 0, recording.ticks, look),
    );
  }

  /** A match of blind play, for a subject that must be asked what is legal or when it is over. */
  async playBlindly({
    key,
    mode,
    ticksMax,
  }: {
    key: string;
    mode: string | undefined;
    ticksMax: number;
  }) {
    const dice = new Dice(key);
    const start = { ...matchStart(this.subject, mode, dice), ticksMax };
    const ticks = Math.ceil(ticksMax * dice.pick([0.1, 0.3, 1, 1]));
    const style = { ...styleOf(this.subject, dice), tries: 1 };
    const match = await this.inMatch(start, dice, (session) => session.improvise(ticks, style));
    // The comparison will meet the same throw.
    this.crashes.length = 0;
    return scriptOf(match);
  }

  /** The scenario that is most worth comparing next, and the work of playing it once. */
  async choose(): Promise<(Find & { work: number }) | undefined> {
    const { archive, dice } = this;
    const target = archive.nextToCompare();
    if (target?.moment === undefined) return undefined;
    const { match: source, tick } = target.moment;
    this.work.reset();
    const seen = new Set<Feature>([target]);
    const [atTarget, atOthers]: number[][] = [[], []];
    const stride = Math.ceil(tick / CLOSE_LOOK_TICKS);
    const look: Look = async (session) => {
      const now = session.play.match.ticks;
      if (now < tick - CLOSE_LOOK_TICKS && now % stride !== 0) return;
      // A native program's state is dear to read, the more so the longer it is.
      const sparseness = Math.ceil(this.printedStateMax / PRINTED_PER_TICK_MAX);
      if (now !== tick && sparseness > 1 && now % sparseness !== 0) return;
      await session.read();
      const features = [...archive.reader.inState, ...archive.reader.inCode];
      if (features.includes(target)) atTarget.push(now);
      if (features.some((one) => one.isMajor && one.comparisons === 0 && !seen.has(one)))
        atOthers.push(now);
      for (const feature of features) seen.add(feature);
    };
    // What is new may take a while to matter, so play goes on after it.
    const tail = Math.max(10, Math.ceil(source.ticksMax * dice.pick([0.05, 0.1, 0.3])));
    const end = Math.min(source.ticksMax, tick + tail);
    const match = await this.inMatch(source, dice, async (session) => {
      await session.replay(
        source.commands,
        0,
        Math.min(source.ticks, dice.pick([tick, end])),
        look,
      );
      await session.improvise(end - session.play.match.ticks, this.style(dice), look);
    });
    for (const feature of seen) feature.comparisons++;
    const notable = [
      ...atTarget.slice(0, NOTABLE_TICKS_MAX),
      ...atOthers.slice(-NOTABLE_TICKS_MAX / 2),
    ];
    return {
      match: scriptOf(match),
      notableTicks: notable.length > 0 ? notable : [Math.min(tick, match.ticks)],
      work: this.work.spent - this.work.onReading,
    };
  }

  uncompared(): number {
    return this.archive.uncompared();
  }

  private async goOnFrom(moment: Moment | undefined): Promise<void> {
    const { dice, subject } = this;
    const modes = Object.keys(subject.modes ?? {});
    const start = moment?.match ?? {
      ...matchStart(subject, dice.pick(modes), dice),
      ticksMax: ticksOf(subject),
    };
    const isWhole = dice.chance(
      WHOLE_MATCH_RATE +
        WHOLE_MATCHES_AT_FIRST / (2 * WHOLE_MATCHES_AT_FIRST + this.archive.scenario),
    );
    const length =
      Math.ceil(ticksOf(subject) * (isWhole ? 1 : dice.pick(LENGTH_SHARES))) + dice.between(0, 4);
    await this.inMatch(start, dice, async (session) => {
      if (moment && (dice.chance(MUTATION_RATE) || moment.tick >= start.ticksMax))
        await this.mutate(session, moment);
      else if (moment) await this.retrace(session, moment);
      const style = this.style(dice, moment?.match.style);
      session.play.match.style = style;
      await session.improvise(length, style, this.everyFew(length));
    });
  }

  private async retrace(session: Session, { match, tick, signature }: Moment): Promise<void> {
    await session.replay(match.commands, 0, tick);
    await session.read();
    if (!match.hasGaps) return;
    this.checks++;
    if (this.archive.reader.signature === signature) return;
    this.misled++;
    match.isMisleading = true;
  }

  /** Replays a moment with one stretch cut out, put in, or both: a short cut, or a detour. */
  private async mutate(session: Session, { match, tick }: Moment): Promise<void> {
    const { dice } = this;
    const size = () => dice.between(1, Math.ceil(tick * dice.pick([0.02, 0.1, 0.3])));
    const from = dice.between(0, Math.max(0, tick - 1));
    const [cut, added] = dice.pick([
      [size(), 0],
      [size(), 0],
      [0, size()],
      [size(), size()],
    ]);
    const look = this.everyFew(tick - from + added, READINGS_PER_STRETCH / 2);
    session.writer.reserve(match.commands);
    await session.replay(match.commands, 0, from);
    await session.read();
    await session.improvise(added, this.style(dice, match.style), look);
    await session.replay(match.commands, from + cut, tick, look);
  }

  private style(dice: Dice, parent?: Style): Style {
    const { subject } = this;
    const isInherited = parent && dice.chance(INHERITED_STYLE_RATE);
    const style = isInherited ? varyStyle(parent, subject, dice) : styleOf(subject, dice);
    return this.misled > 3 + MISLED_SHARE_MAX * this.checks ? { ...style, tries: 1 } : style;
  }

  /** Reading costs more than a tick, so a stretch is read only so many times, and at its end. */
  private everyFew(ticks: number, readings = READINGS_PER_STRETCH): Look {
    const stride = Math.ceil(ticks / readings);
    let count = 0;
    return (session) =>
      ++count % stride === 0 || !session.play.canGoOn ? this.keep(session) : undefined;
  }

  private async keep(session: Session): Promise<void> {
    const { match, peer } = session.play;
    await session.read();
    const { signature } = this.archive.reader;
    const cost = match.ticks + COMMAND_COST_TICKS * match.commands.length;
    const moment = { match, tick: match.ticks, cost, signature, isLast: peer.hasEnded };
    this.work.chargeFeatures(this.archive.add(moment));
  }

  /** Plays one match from its start to `dispose`. A throw ends it, and is kept as a crash. */
  private async inMatch(start: MatchStart, dice: Dice, drive: (session: Session) => Promise<void>) {
    const { subject, labels, archive, work, experience } = this;
    const play = new Playthrough(this.host, start);
    const counters = branchCounters();
    archive.reader.startMatch(counters);
    const keepCrash = (error: Error) => {
      if (error?.name === 'InputError') throw error;
      // No comparison asks it, so none would meet this throw.
      if (play.peer.system === 'legalCommands') {
        throw new InputError(
          `legalCommands() threw on tick ${play.match.ticks} of a match: ${error}`,
        );
      }
      // A match with gaps may not repeat its crash, so it must not stand in for one that would.
      const site = `${play.match.hasGaps} ${/\n\s+at .*/.exec(String(error?.stack))}`;
      if (this.crashSites.has(site) || this.crashSites.size >= CRASHES_MAX) return;
      this.crashSites.add(site);
      this.crashes.push({ match: scriptOf(play.match), notableTicks: [], trouble: `${error}` });
    };
    await play.peer
      .create()
      .then(() =>
        drive(
          new Session(play, dice, { subject, labels, reader: archive.reader, work, experience }),
        ),
      )
      .catch(keepCrash);

    this.work.chargeMatch(play, archive.reader.nodes, counters, experience);
    this.printedStateMax = Math.max(this.printedStateMax, play.peer.native.printed.longest);
    await play.peer.dispose().catch(keepCrash);
    this.work.chargeDelays(play.peer.delays);
    return play.match;
  }
}
