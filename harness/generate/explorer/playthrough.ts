import { appendFileSync, writeFileSync } from 'node:fs';
import type { Dice } from '../../contract/dice.js';
import { byTick, commandsBetween, type MatchScript, matchOf } from '../../contract/scenario.js';
import type { Subject } from '../../contract/subject.js';
import { toTagged } from '../../contract/tagged-json.js';
import type { LabelSlots } from '../../load/label-slots.js';
import type { Pending } from '../../runtime/eagerly.js';
import type { PeerMatch } from '../../runtime/match.js';
import type { Ruling } from '../../runtime/protocol.js';
import { SMALL_STATE_WORK } from '../../runtime/skimmer.js';
import { NO_SCRIPT, opsOf, STAGE, stretchOf } from '../../runtime/tick.js';
import { Chooser } from '../chooser.js';
import { plainCommand, type WrittenCommand } from '../command-writer.js';
import type { LiveValues } from '../live-values.js';
import { drawOdds, type Odds } from '../odds.js';
import type { ExploredMatch, Features } from './features.js';
import type { StateSampler } from './state-sampler.js';
import type { WorkMeter } from './work-meter.js';

export type MatchStart = Omit<ExploredMatch, 'commands' | 'ticks'>;

/** Called after each tick of a stretch. */
export type Look = (play: Playthrough) => Pending;

/** What all of an explorer's matches have in common. */
export interface Tools {
  subject: Subject;
  labels: LabelSlots;
  dice: Dice;
  features: Features;
  sampler: StateSampler;
  live: LiveValues;
  meter: WorkMeter;
  /** The types that have been seen to change the state at once. Others may act later, as a queue does. */
  direct: Set<string>;
  startMatch(script: MatchScript): PeerMatch;
  /** A file that gets each command before it is applied, in case the peer does not live to tell. */
  journal?: string;
}

/** In a dear state, looking whether commands are refused gets this share of the match's work. */
const TRYING_SHARE = 0.25;

/** A match with none of the search's own notes. */
export function scriptOf(match: ExploredMatch): MatchScript {
  const commands = match.commands.map(({ tick, type, args }) => ({ tick, type, args }));
  return { ...matchOf(match), commands };
}

const journalLine = (value: unknown) => `${JSON.stringify(toTagged(value))}\n`;

/** One match on one peer, played in stretches of earlier commands or of new ones. */
export class Playthrough {
  readonly match: ExploredMatch;
  readonly peer: PeerMatch;
  readonly chooser: Chooser;
  readTick = 0;
  private inputs: Readonly<Record<string, unknown>>;
  /** The match's work when it was last read. */
  private work = 0;

  constructor(
    private readonly shop: Tools,
    { seed, setup, mode, inputs, ticksMax, hasGaps }: MatchStart,
  ) {
    const { subject, labels, live, journal, dice } = shop;
    this.match = { seed, setup, mode, inputs, ticksMax, hasGaps, ticks: 0, commands: [] };
    this.inputs = inputs ?? {};
    this.peer = shop.startMatch(this.match);
    this.chooser = new Chooser(subject, labels, dice, drawOdds(subject, dice), live);
    if (journal) writeFileSync(journal, journalLine({ ...scriptOf(this.match), ticks: ticksMax }));
  }

  get canGoOn(): boolean {
    return this.match.ticks < this.match.ticksMax && !this.peer.hasEnded;
  }

  /** Plays the commands after one tick and up to another, from wherever the match now is. */
  replay(commands: WrittenCommand[], from: number, to: number, look?: Look): Promise<void> {
    const shift = this.match.ticks - from;
    const planned = commandsBetween(commands, from, to)
      .map((command) => (shift === 0 ? command : { ...command, tick: command.tick + shift }))
      .filter((command) => this.chooser.writer.adopt(command, command.tick));
    // Only what follows a change can have become illegal.
    const isMoved = from > 0 || shift > 0;
    this.peer.isRefereed = isMoved && this.shop.subject.legalCommands !== undefined;
    return this.play(to - from, planned, look);
  }

  improvise(ticks: number, odds: Odds, look?: Look): Promise<void> {
    const { match, chooser } = this;
    chooser.odds = match.odds = odds;
    const rate = this.shop.subject.legalCommands ? odds.moveRate : odds.rate;
    const changes = chooser.inputChanges(match.ticks, match.ticks + ticks);
    return this.play(ticks, changes, look, () => {
      const count = Math.floor(rate + this.shop.dice.fraction());
      return count > 0 ? this.playMoves(count) : undefined;
    });
  }

  /** Reads the features of this moment, and aims the next commands at what the state holds. */
  async read(): Promise<void> {
    const { features, sampler, meter, live } = this.shop;
    await this.peer.enter('state', STAGE.observe);
    const state = this.peer.simulation.state();
    meter.isRemote ||= state instanceof Promise;
    sampler.read(await state);
    features.readCode();
    this.readTick = this.match.ticks;
    Object.assign(live, { pools: sampler.pools, labels: sampler.labels, tick: this.match.ticks });
    meter.chargeReading(sampler.nodes);
    if (this.peer.observer.readingWork > SMALL_STATE_WORK) this.work = this.peer.work;
  }

  private async play(ticks: number, planned: WrittenCommand[], look?: Look, move?: () => Pending) {
    const { match, peer } = this;
    const [fromTick, first] = [match.ticks, match.commands.length];
    const toTick = Math.min(fromTick + ticks, match.ticksMax);
    const script = { ...NO_SCRIPT, inputs: this.inputs, commands: planned };
    for (const command of planned) this.write(command);
    try {
      for (const op of opsOf({ ...script, fromTick, toTick, inbox: [] }, peer.methods)) {
        if (op.method === 'callbacks') {
          if (peer.hasEnded) break;
          match.ticks = op.tick;
        }
        let pending = op.method === 'step' ? move?.() : undefined;
        if (pending) await pending;
        pending = op.method === 'observe' ? look?.(this) : peer.perform(op);
        if (pending) await pending;
      }
    } finally {
      const refused = new Map(
        peer.referee.rulings.splice(0).map(({ place, instead }) => [place, instead]),
      );
      const played = match.commands.splice(first).flatMap((command, place) => {
        if (command.tick > match.ticks) return [];
        const instead = refused.get(place);
        return refused.has(place) ? (instead ? { ...command, ...instead } : []) : command;
      });
      for (const command of move ? played.sort(byTick) : played) match.commands.push(command);
      this.inputs = stretchOf(script, match.ticks, match.ticks, fromTick).inputs;
    }
  }

  private async playMoves(count: number): Promise<void> {
    const { chooser, match, peer, shop } = this;
    const { observer } = peer;
    for (let left = count; left > 0 && !peer.hasEnded; left--) {
      const mayTry =
        chooser.odds.tries > 1 &&
        (observer.readingWork <= SMALL_STATE_WORK || observer.work < TRYING_SHARE * this.work);
      for (let tried = 0, isRefused = true; isRefused && tried < chooser.odds.tries; tried++) {
        const commands = chooser.move(match.ticks, match.commands, tried === 0);
        const isWatched = mayTry && commands.length === 1;
        peer.isRefereed = isWatched || shop.subject.legalCommands !== undefined;
        shop.meter.chargeMove();
        isRefused = false;
        for (const command of commands) isRefused = await this.apply(command);
      }
    }
  }

  /** Gives true if the command was left out of the match, since the game refused it. */
  private async apply(command: WrittenCommand): Promise<boolean> {
    const { match, peer, shop } = this;
    let ruling: Ruling | undefined;
    this.write(command);
    try {
      const pending = peer.perform({
        method: 'apply',
        tick: match.ticks,
        argument: command,
        place: 0,
      });
      if (pending) await pending;
    } finally {
      ruling = peer.referee.rulings.pop();
      if (ruling && shop.subject.legalCommands)
        match.commands.splice(
          -1,
          1,
          ...(ruling.instead ? [{ ...command, ...ruling.instead }] : []),
        );
    }
    if (!peer.isRefereed || shop.subject.legalCommands) return false;
    if (!ruling) {
      shop.direct.add(command.type);
      shop.live.credit();
    }
    if (!ruling || peer.hasEnded || !shop.direct.has(command.type)) return false;
    match.commands.pop();
    match.hasGaps = true;
    peer.applied--;
    this.chooser.writer.forget(command);
    return true;
  }

  private write(command: WrittenCommand): void {
    this.match.commands.push(command);
    if (this.shop.journal) appendFileSync(this.shop.journal, journalLine(plainCommand(command)));
  }
}
