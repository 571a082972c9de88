// Plays a recording's match, and finds where the game departs from what was recorded.
import { Dice } from '../contract/dice.js';
import type { Match, Observation } from '../contract/property.js';
import { type MatchScript, OWN_HASH, type Trial } from '../contract/scenario.js';
import { generateScenario, type Recipe } from '../generate/generate-scenario.js';
import { codeOf, contentOf, sourcesOf } from '../load/digest-sources.js';
import type { LoadedSubject } from '../load/load-subject.js';
import { openCopy } from '../state/copies.js';
import { fieldSumsOf } from './field-sums.js';
import type { Recording } from './parse-recording.js';

/** Where a game first departs from a recording. */
export interface Miss {
  tick: number;
  /** The last tick on which the recording was met. */
  metTick: number | undefined;
  /** Those that differ, where the recording has fields. */
  fields: string[];
  /** The recorded one and the game's. */
  hashes?: [string, string];
}

export interface Followed {
  miss?: Miss;
  /** Fields that only the recording or only today's code has. */
  uncompared: string[];
}

/** The peer whose state is recorded of a session. Peer 0 may be a server that holds no game. */
export const FIRST_PLAYER = 1;

/** A match, played plainly, and with no message late or lost. */
export function trialOfMatch(
  loaded: LoadedSubject,
  match: MatchScript,
  { defect }: Pick<Trial, 'defect'>,
  recipe: Recipe = { differences: [] },
): Trial {
  const scenario = generateScenario(loaded, recipe, new Dice('recording'), {
    match: { ...match, delays: [], network: [] },
    earlier: [match],
  });
  const { name: property } = loaded.properties[0];
  return { property, scenario, plan: undefined, defect, exact: false, engine: undefined };
}

/** Plays on to a tick, and sums one peer's fields there. The game's own hash counts as one. */
export async function sumsAt(match: Match, peer: number, tick: number, exact: boolean) {
  await match.advanceTo(tick);
  const player = match.players[peer];
  const read = fieldSumsOf(openCopy(await player.state()).root, exact);
  const { hash, digest } = player.latest;
  if (!Object.is(hash, digest)) read.sums.set(OWN_HASH, fieldSumsOf(hash, true).sums.get('') ?? 0);
  return read;
}

const isSameHash = (recorded: Observation['hash'], own: Observation['hash']) =>
  typeof own === 'number' ? Number(recorded) === own : `${recorded}` === `${own}`;

async function followHashes(match: Match, peer: number, { checkpoints }: Recording) {
  let error: unknown;
  await match.advanceTo(checkpoints[checkpoints.length - 1].tick).catch((thrown) => {
    error = thrown;
  });
  const { observations } = match.players[peer];
  let metTick: number | undefined;
  for (const { tick, hash = '' } of checkpoints) {
    // A throw that follows a wrong hash is a symptom of it.
    if (tick >= observations.length) throw error;
    const own = observations[tick].hash;
    if (!isSameHash(hash, own))
      return { tick, metTick, fields: [], hashes: [`${hash}`, `${own}`] } satisfies Miss;
    metTick = tick;
  }
  return undefined;
}

/** Other code may have added fields and dropped some, as under `--against`. The same code has not. */
async function followFields(
  match: Match,
  peer: number,
  { checkpoints, origin }: Required<Recording>,
  loaded: LoadedSubject,
): Promise<Followed> {
  const isSameCode = origin.code === codeOf(loaded.bundlePath);
  const isSpelt = (field: string) => {
    const name = field.split('.').findLast((segment) => /^#?[\w$]+$/.test(segment)) ?? '';
    const word = new RegExp(`(?<![\\w$])${name.replaceAll('$', '\\$')}(?![\\w$])`);
    return sourcesOf(loaded.bundlePath).some((file) => word.test(contentOf(file)));
  };
  const places = new Map(origin.fields.map((field, at) => [field, at]));
  const byTick = new Map(checkpoints.map(({ tick, sums }) => [tick, sums]));
  const seen = new Set<string>();
  const uncompared = new Set<string>();
  let recorded: readonly number[] = [];
  for (let tick = 0; tick <= origin.ticks; tick++) {
    recorded = byTick.get(tick) ?? recorded;
    const { sums } = await sumsAt(match, peer, tick, origin.exact);
    for (const field of sums.keys()) seen.add(field);
    const fields: string[] = [];
    for (const field of new Set([...origin.fields, ...sums.keys()])) {
      const isEqual = (recorded[places.get(field) ?? -1] ?? 0) === (sums.get(field) ?? 0);
      if (isEqual || uncompared.has(field)) continue;
      const isBelowOwn = [...uncompared].some((above) => field.startsWith(`${above}.`));
      const isGone = !seen.has(field) && (field === OWN_HASH || isBelowOwn || !isSpelt(field));
      if (!isSameCode && (!places.has(field) || isGone)) uncompared.add(field);
      else fields.push(field);
    }
    // A hash covers other fields once there are other fields.
    const ofState = fields.filter((field) => field !== OWN_HASH);
    if (ofState.length > 0 || (fields.length > 0 && uncompared.size === 0))
      return {
        miss: { tick, metTick: tick > 0 ? tick - 1 : undefined, fields: ofState },
        uncompared: [],
      };
  }
  return { uncompared: [...uncompared] };
}

export async function followRecording(
  match: Match,
  peer: number,
  recording: Recording,
  loaded: LoadedSubject,
): Promise<Followed> {
  const { origin } = recording;
  if (!origin) return { miss: await followHashes(match, peer, recording), uncompared: [] };
  return followFields(
    match,
    recording.match.peers ? FIRST_PLAYER : peer,
    { ...recording, origin },
    loaded,
  );
}
