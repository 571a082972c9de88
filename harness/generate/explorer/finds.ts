// Makes the matches that the search hands over to be compared.
import { ticksOf } from '../../contract/subject.js';
import { WORK } from '../../runtime/work.js';
import { drawOdds, type Odds } from '../odds.js';
import type { Feature, Moment } from './features.js';
import { type Look, type Playthrough, scriptOf } from './playthrough.js';
import type { Find, Workshop } from './workshop.js';

/** A plan has up to three snapshots to aim. */
const NOTABLE_TICKS_MAX = 4;
/** A feature was found between two readings, so the ticks before it are read singly. */
const CLOSE_LOOK_TICKS = 100;
/** Elsewhere, reading a find gets this much work a tick, which lets a small state be read on each. */
const LOOK_WORK = 2000;
/** What is new may take a while to matter, so play goes on for this share of a match. */
const TAIL_SHARES = [0.05, 0.1, 0.3];
/** A counter of 16 bits wraps here. A match that passes it may cost this much to play once. */
const WRAP = { tick: 65_536, work: 4e7 };

/** A match that is busy at its start and once more where counters wrap, if ticks are that cheap. */
export async function playQuietly(shop: Workshop, workMax: number): Promise<Find[]> {
  const { subject, meter, dice } = shop;
  if (subject.ticks !== undefined) return [];
  const workPerTick = Math.min(WRAP.work, workMax / 4) / WRAP.tick;
  const busy = Math.ceil(ticksOf(subject) / 5);
  const match = await shop.play(shop.newStart(), async (play) => {
    await play.improvise(busy, drawOdds(subject, dice));
    while (play.canGoOn && play.match.ticks < WRAP.tick - busy) {
      const { ticks } = play.match;
      await play.read();
      const onReading = play.peer.observer.readingWork + WORK.observation;
      const before = meter.workOf(play);
      await play.replay([], ticks, Math.min(2 * ticks, WRAP.tick - busy));
      const onPlaying = (meter.workOf(play) - before) / (play.match.ticks - ticks);
      if (onPlaying + onReading > workPerTick) return;
    }
    await play.improvise(3 * busy, drawOdds(subject, dice));
  });
  const notableTicks = [WRAP.tick + dice.between(1, busy)];
  const quiet = { match: scriptOf(match), notableTicks, isQuiet: true };
  // Exploring may be over, and then nothing else would tell of a throw on the way.
  return match.ticks > WRAP.tick ? [quiet] : shop.crashes.splice(0);
}

/** The way to a feature's moment and a little beyond, and the work of playing that once. */
export async function playFind(shop: Workshop, target: Feature, moment: Moment, odds: Odds) {
  const { meter, features, sampler, subject, dice } = shop;
  const { match: source, tick, sinceTick } = moment;
  meter.reset();
  const seen = new Set<Feature>([target]);
  const [atTarget, atOthers]: number[][] = [[], []];
  const note = async (play: Playthrough) => {
    const { ticks: now } = play.match;
    await play.read();
    const present = [...sampler.inState, ...features.inCode];
    if (present.includes(target)) atTarget.push(now);
    if (present.some((one) => one.isMajor && one.comparisons === 0 && !seen.has(one)))
      atOthers.push(now);
    for (const feature of present) seen.add(feature);
  };
  const look: Look = (play) => {
    const now = play.match.ticks;
    const isClose = now <= tick && now > Math.max(sinceTick, tick - CLOSE_LOOK_TICKS);
    const stride = Math.max(tick / CLOSE_LOOK_TICKS, meter.onLastReading / LOOK_WORK);
    return isClose || now - play.readTick >= stride ? note(play) : undefined;
  };
  const tail = Math.max(ticksOf(subject), tick) * dice.pick(TAIL_SHARES);
  const end = Math.min(source.ticksMax, tick + Math.max(10, Math.ceil(tail)));
  const match = await shop.play(source, async (play) => {
    await play.replay(source.commands, 0, Math.min(source.ticks, dice.pick([tick, end])), look);
    await play.improvise(end - play.match.ticks, odds, look);
  });
  for (const feature of seen) feature.comparisons++;
  const notable = [
    ...atTarget.slice(0, NOTABLE_TICKS_MAX),
    ...atOthers.slice(-NOTABLE_TICKS_MAX / 2),
  ];
  return {
    match: scriptOf(match),
    notableTicks: notable.length > 0 ? notable : [Math.min(tick, match.ticks)],
    work: meter.spent - meter.onReading,
  };
}
