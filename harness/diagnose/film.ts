import { serialize } from 'node:v8';
import type { Trial } from '../contract/trial.js';
import { sameHash } from '../play/compare.js';
import type { Outcome, Table } from '../play/table.js';
import type { Focus, Sighting } from '../runtime/protocol.js';
import { plainTrial } from './confirm.js';
import { filmPairs, isSamePair, tickOfPair } from './film-pairs.js';
import type { Finding } from './finding.js';
import { focusOn, kindOf, pairOf, type SightingPair } from './symptom.js';

/** Both sides' state at one moment of a failing case. */
export interface Shot {
  /** Its place among all the comparable moments. */
  index: number;
  /** Each has its `capture`. */
  pair: SightingPair;
  /** What last replaced each side's state: `create`, `restore` or a method such as `applyRepair`. */
  origins: string[];
}

export interface Film {
  /** The most telling first: the failure, where the hash noticed, then what is nearest to those. */
  shots: Shot[];
  /** How many comparable moments the case has. */
  momentCount: number;
  notes: string[];
}

type Play = (focus: Focus[]) => Promise<Outcome>;

const SHOTS_MAX = 120;
const SHOTS_MIN = 4;
const CAPTURED_BYTES_MAX = 32_000_000;
const TICKS_AFTER = 8;
const UNLIKE = 'The case did not fail in this way when it was played again, so no state is shown.';

export const noFilm = (note: string): Film => ({ shots: [], momentCount: 0, notes: [note] });

/** A hang or a death loses the observations before it, so that match stops just short. */
function playUpTo(table: Table, trial: Trial, tick: number): Play {
  return (focus) =>
    table.use(trial, { isolation: 'process', focus }, async (peers) => {
      await (await peers.start(trial.scenario)).advanceTo(tick);
      return undefined;
    });
}

/** A way to play the case that fails as found, and if possible goes on until the hash noticed. */
async function rehearse(table: Table, stored: Trial, finding: Finding) {
  const plain = plainTrial(table, stored);
  const isPlain = finding.property === plain.property;
  const trial = isPlain ? plain : stored;
  const isStop = finding.kind === 'crash' || finding.kind === 'hang';
  if (isStop && isPlain) {
    const play = playUpTo(table, trial, finding.tick - 1);
    return { play, outcome: await play([]) };
  }
  const { ticks } = trial.scenario;
  const playOn = finding.kind === 'desync' || finding.kind === 'hash-only';
  const longer = playOn ? (finding.hashNoticedTick ?? finding.tick) + TICKS_AFTER : ticks;
  for (const length of new Set([Math.max(longer, ticks), ticks])) {
    const timed = { ...trial, scenario: { ...trial.scenario, ticks: length } };
    const play: Play = (focus) => table.play(timed, { isolation: 'process', focus });
    const outcome = await play([]);
    const { failure } = outcome;
    if (failure === undefined || kindOf(failure) !== finding.kind) continue;
    if (!('tick' in failure) || failure.tick === finding.tick) return { play, outcome };
  }
  return undefined;
}

/** The indexes of the moments, most telling first. */
function byInterest(pairs: SightingPair[], failed: SightingPair, tick: number): number[] {
  const exact = pairs.findIndex((pair) => isSamePair(pair, failed));
  const isFailure = exact >= 0 && tickOfPair(failed) <= tick;
  const nearest = pairs.findLastIndex((pair) => tickOfPair(pair) <= tick);
  const anchor = isFailure ? exact : Math.max(nearest, 0);
  const keys = [
    anchor,
    pairs.findIndex((pair, index) => index >= anchor && !sameHash(...pair)),
    pairs.findIndex(([first, second]) => first.digest !== second.digest),
  ].filter((index) => index >= 0);
  const order = new Set(keys);
  for (let distance = 1; distance < SHOTS_MAX; distance++) {
    for (const key of keys) order.add(key - distance).add(key + distance);
  }
  return [...order].filter((index) => index >= 0 && index < pairs.length);
}

async function shoot(play: Play, wanted: Shot[], positions: boolean): Promise<Shot[]> {
  const { logs } = await play(wanted.flatMap(({ pair }) => focusOn(pair, { positions })));
  return wanted.flatMap((shot) => {
    const [first, second] = shot.pair.map(({ peer, serial, tick, digest }) => {
      const seen = logs[peer].at(serial);
      return seen?.capture && seen.tick === tick && seen.digest === digest ? seen : undefined;
    });
    return first && second ? [{ ...shot, pair: [first, second] as const }] : [];
  });
}

/** Plays a failure's case again, and keeps both sides' state on a bounded number of ticks. */
export async function filmFailure(table: Table, trial: Trial, finding: Finding): Promise<Film> {
  if (finding.kind === 'flaky') return noFilm('A flaky failure cannot be played again.');
  const rehearsal = await rehearse(table, trial, finding);
  if (rehearsal === undefined) return noFilm(UNLIKE);
  const { play, outcome } = rehearsal;
  const [first, second] = pairOf(outcome) ?? outcome.logs.map((log) => log.at(-1));
  const pairs = first && second ? filmPairs(outcome.logs, [first, second]) : [];
  if (!first || !second || pairs.length === 0) {
    return noFilm('The peers had no state to compare before the failure.');
  }
  const order = byInterest(pairs, [first, second], finding.tick);
  const originOf = ({ peer, serial }: Sighting) =>
    outcome.logs[peer].findLast((seen) => seen.serial <= serial && seen.cause !== 'step')?.cause ??
    'create';
  const wanted = order
    .slice(0, SHOTS_MAX)
    .map((index) => ({ index, pair: pairs[index], origins: pairs[index].map(originOf) }));

  // One shot first: it tells how many will fit, and whether positions() works.
  const mapped = await shoot(play, wanted.slice(0, 1), true);
  const hasMap = mapped.length > 0;
  const [sample] = hasMap ? mapped : await shoot(play, wanted.slice(0, 1), false);
  if (sample === undefined)
    return noFilm('Each play of the case gave a different state, so none is shown.');
  const fitting = Math.floor(CAPTURED_BYTES_MAX / serialize(sample).length);
  const count = Math.max(fitting, SHOTS_MIN);
  const others = await shoot(play, wanted.slice(1, count), hasMap);
  return {
    shots: [sample, ...others],
    momentCount: pairs.length,
    notes: hasMap ? [] : ['There is no map, because a call of positions() failed.'],
  };
}
