// Decides what the guided search plays next. This folder runs inside a first peer,
// where a scenario costs no message and no comparison, and the harness calls these methods.

import { Dice } from '../../contract/dice.js';
import { type MatchScript, TICKS_MAX } from '../../contract/scenario.js';
import { ticksOf } from '../../contract/subject.js';
import type { ExtensionHost } from '../../runtime/host.js';
import { withLabels } from '../command-writer.js';
import { drawOdds, type Odds, varyOdds } from '../odds.js';
import { Archive, type Leads, type SavedArchive } from './archive.js';
import type { Moment } from './features.js';
import { playFind, playQuietly } from './finds.js';
import type { Look, Playthrough } from './playthrough.js';
import { type Find, Workshop } from './workshop.js';

export interface ExplorerOptions {
  /** Seeds every choice. */
  key: string;
  defect: string | undefined;
  /** The subject runs WebAssembly, whose branches are not counted. */
  hasUncountedCode: boolean;
  leads: Leads;
  /** The counters of all of the game's lines that play could run. */
  playable: number[];
  archive?: SavedArchive;
}

/** Reading costs more than a tick, so a stretch is read only so many times, and at its end. */
const READINGS = { stretch: 20, recording: 2000 };
/** How far a short scenario goes on, as a share of a match. A little is enough to find one next step. */
const LENGTH_SHARES = [0.01, 0.015, 0.02, 0.03, 0.06, 0.12, 0.25];
/** Whole matches pay at first, and seldom later. A heavy game never gets beyond the first. */
const WHOLE_MATCHES = { rate: 0.02, atFirst: 30 };
/** With no `ticks`, a whole match ends after this long with nothing new, or a third of its age. */
const PATIENCE_TICKS = 600;
/** In a light game, long matches get this share of the work. Many short steps get further there. */
const LONG_SHARE = 0.3;
/** A twentieth of a millisecond. */
const HEAVY_TICK_WORK = 5000;
/** Up to here a new amount is new enough, as savings grow. Later, that is only a clock. */
const GROWING_TICKS_MAX = 4000;
/** The rest start afresh, so that a manner of play that has run dry is left. */
const INHERITED_ODDS_RATE = 0.85;
/** The way to a moment is seldom the shortest, and what follows it may need the time. */
const MUTATION_RATE = 0.25;
/** How much of the way it changes. Most of it must stay, or the moment is lost. */
const MUTATION_SHARES = [0.02, 0.1, 0.3];
/** A command makes a way dearer to replay and to shrink, though less so than a tick. */
const COMMAND_COST_TICKS = 0.25;
/** Commands are no longer left out as refused once this share of the checks has shown that they were not. */
const MISLED_SHARE_MAX = 0.05;

export default class Explorer {
  private readonly shop: Workshop;
  private readonly archive: Archive;
  private readonly dice: Dice;
  private untaken: number[];
  private readonly countsAll: boolean;
  private checks = 0;
  private misled = 0;
  /** Since the last new branch or kind of thing. */
  private idleWork = 0;
  private readonly all = { work: 0, ticks: 0, longestTicks: 0 };
  /** Of the matches that went on while they reached something new. */
  private readonly long = { work: 0, ticks: 0 };

  constructor(host: ExtensionHost, options: ExplorerOptions) {
    this.dice = new Dice(options.key);
    this.shop = new Workshop(host, this.dice, options);
    const { leads, archive } = options;
    this.archive = new Archive(this.shop.features, ticksOf(host.subject), leads, archive);
    this.untaken = options.playable;
    this.countsAll = !options.hasUncountedCode && options.playable.length > 0;
  }

  keepJournal(path: string): void {
    this.shop.journal = path;
  }

  save(): SavedArchive {
    return this.archive.save();
  }

  /** Explores until either limit is met. */
  async explore(limits: { scenarios: number; work: number; matchWork: number }) {
    const { archive } = this;
    const { meter, features } = this.shop;
    let scenarios = 0;
    meter.reset();
    for (; scenarios < limits.scenarios && meter.spent < limits.work; scenarios++) {
      const [before, majors] = [meter.spent, archive.majors];
      archive.startScenario();
      await this.playScenario(limits.matchWork);
      this.all.work += meter.spent - before;
      this.idleWork = archive.majors > majors ? 0 : this.idleWork + meter.spent - before;
    }
    const idleScenarios = archive.scenario - archive.foundIn;
    const { idleWork, all } = this;
    this.untaken = this.untaken.filter((counter) => !features.taken(counter));
    const hasRunAll = this.countsAll && this.untaken.length === 0 && !meter.isRemote;
    return {
      scenarios,
      work: meter.spent,
      // What a match as long as the longest costs.
      longestWork: (all.longestTicks * all.work) / Math.max(1, all.ticks),
      idleScenarios,
      idleWork,
      hasRunAll,
      crashes: this.shop.crashes.splice(0),
    };
  }

  /** Takes the moments of a recorded match into the archive. */
  async learn(recording: MatchScript): Promise<void> {
    const { subject, labels } = this.shop;
    const commands = recording.commands.map((command) => withLabels(command, labels));
    const ticksMax = Math.min(recording.ticks + (subject.ticks ?? Infinity), TICKS_MAX);
    const look = this.everyFew(recording.ticks, READINGS.recording);
    this.archive.startScenario();
    await this.shop.play({ ...recording, ticksMax }, (play) =>
      play.replay(commands, 0, recording.ticks, look),
    );
  }

  playQuietly(workMax: number): Promise<Find[]> {
    return playQuietly(this.shop, workMax);
  }

  /** The scenario that is most worth comparing next, and the work of playing it once. */
  async choose(which: 'any' | 'urgent'): Promise<(Find & { work: number }) | undefined> {
    const target = this.archive.nextToCompare();
    const isUrgent = target?.isSite && target.comparisons === 0;
    if (target?.moment === undefined || (which === 'urgent' && !isUrgent)) return undefined;
    return { ...(await playFind(this.shop, target, target.moment, this.odds())), isUrgent };
  }

  /** What the search has reached and no comparison has, and what it reached only as time ran out. */
  leftOver() {
    const { ticks } = this.shop.subject;
    const lateBranches = ticks === undefined ? 0 : this.archive.branchesFirstAfter(0.75 * ticks);
    return { uncompared: this.archive.uncompared(), lateBranches };
  }

  private async playScenario(matchWork: number): Promise<void> {
    const { dice, archive } = this;
    const { subject, meter } = this.shop;
    const before = meter.spent;
    const { rate, atFirst } = WHOLE_MATCHES;
    const { long, all } = this;
    const share = long.work > HEAVY_TICK_WORK * long.ticks ? 1 : LONG_SHARE;
    const isWhole =
      long.work <= share * all.work &&
      dice.chance(rate + atFirst / (2 * atFirst + archive.scenario));
    const moment = archive.pick(dice, isWhole);
    const start = moment?.match ?? this.shop.newStart();
    const match = await this.shop.play(start, async (play) => {
      const mutates = moment && (dice.chance(MUTATION_RATE) || moment.tick >= start.ticksMax);
      if (moment) await (mutates ? this.mutate(play, moment) : this.retrace(play, moment));
      else await play.read();
      const odds = this.odds(moment?.match.odds);
      if (isWhole && subject.ticks === undefined) {
        await this.playWhileNew(play, odds, matchWork);
        long.work += meter.workOf(play) + meter.spent - before;
        long.ticks += play.match.ticks;
        return;
      }
      const part = isWhole ? 1 : dice.pick(LENGTH_SHARES);
      const ticks = Math.max(ticksOf(subject), moment?.tick ?? 0);
      const length = Math.ceil(ticks * part) + dice.between(0, 4);
      await play.improvise(length, odds, this.everyFew(length));
    });
    all.ticks += match.ticks;
    all.longestTicks = Math.max(all.longestTicks, match.ticks);
  }

  /** Goes on, with other odds every so often, while the match reaches something new. */
  private async playWhileNew(play: Playthrough, first: Odds, workMax: number): Promise<void> {
    const { features, meter, subject } = this.shop;
    const news = () => this.archive.majors + features.takenSoFar.length;
    const length = ticksOf(subject);
    let [odds, newTick] = [first, play.match.ticks];
    while (play.canGoOn && meter.workOf(play) < workMax) {
      const [before, known] = [news(), features.all.length];
      await play.improvise(length, odds, this.everyFew(length));
      const { ticks } = play.match;
      const hasGrown = ticks <= GROWING_TICKS_MAX && features.all.length > known;
      if (hasGrown || news() > before) newTick = ticks;
      if (ticks - newTick >= Math.max(PATIENCE_TICKS, ticks / 3)) return;
      odds = this.odds(newTick === ticks && this.dice.chance(0.5) ? odds : undefined);
    }
  }

  private async retrace(play: Playthrough, { match, tick, signature }: Moment): Promise<void> {
    await play.replay(match.commands, 0, tick);
    await play.read();
    if (!match.hasGaps) return;
    this.checks++;
    if (this.shop.sampler.signature === signature) return;
    this.misled++;
    match.isMisleading = true;
  }

  /** Replays a moment with one stretch cut out, put in, or both: a short cut, or a detour. */
  private async mutate(play: Playthrough, { match, tick }: Moment): Promise<void> {
    const { dice } = this;
    const size = () => dice.between(1, Math.ceil(tick * dice.pick(MUTATION_SHARES)));
    const from = dice.between(0, Math.max(0, tick - 1));
    const [cut, added] = dice.pick([
      [size(), 0],
      [size(), 0],
      [0, size()],
      [size(), size()],
    ]);
    const look = this.everyFew(tick - from + added, READINGS.stretch / 2);
    play.chooser.writer.reserve(match.commands);
    await play.replay(match.commands, 0, from);
    await play.read();
    await play.improvise(added, this.odds(match.odds), look);
    await play.replay(match.commands, from + cut, tick, look);
  }

  private odds(parent?: Odds): Odds {
    const { dice } = this;
    const { subject } = this.shop;
    const isInherited = parent && dice.chance(INHERITED_ODDS_RATE);
    const odds = isInherited ? varyOdds(parent, subject, dice) : drawOdds(subject, dice);
    return this.misled > 3 + MISLED_SHARE_MAX * this.checks ? { ...odds, tries: 1 } : odds;
  }

  private everyFew(ticks: number, readings = READINGS.stretch): Look {
    const stride = Math.ceil(ticks / readings);
    let count = 0;
    return (play) => (++count % stride === 0 || !play.canGoOn ? this.keep(play) : undefined);
  }

  private async keep(play: Playthrough): Promise<void> {
    const { match, peer, readTick: sinceTick } = play;
    const { sampler, meter } = this.shop;
    await play.read();
    const { signature } = sampler;
    const cost = match.ticks + COMMAND_COST_TICKS * match.commands.length;
    const moment = { match, tick: match.ticks, sinceTick, cost, signature, isLast: peer.hasEnded };
    meter.chargeFeatures(this.archive.add(moment, sampler));
  }
}
