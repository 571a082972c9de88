import { ticksOf } from '../contract/defaults.js';
import type { Violation } from '../contract/property.js';
import type { Trial } from '../contract/trial.js';
import { PeerFailure } from '../drivers/peer-failure.js';
import type { Outcome, PlayOptions, Table } from '../play/table.js';
import type { Focus, Sighting } from '../runtime/protocol.js';
import { showValue } from '../state/show-value.js';
import type { Confirmed } from './confirm.js';
import { culpritPhase } from './culprit-phase.js';
import type { Finding } from './finding.js';
import { hashNoticedTick } from './hash-noticed.js';
import { callSitesBefore, placeOfThrow } from './source-places.js';
import {
  differencesBetween,
  focusOn,
  kindOf,
  pairOf,
  replayWithFocus,
  type SightingPair,
} from './symptom.js';

const OTHER_PATHS_MAX = 8;

/** What can be said of a failure without playing it again. */
function outlineOf(table: Table, trial: Trial, outcome: Outcome): Finding {
  const failure = outcome.failure as Violation | PeerFailure;
  const outline = {
    property: trial.property,
    kind: kindOf(failure),
    path: null,
    pattern: null,
    values: [],
    otherPaths: [],
    callSites: [],
    events: outcome.tally.events,
  };
  if (!(failure instanceof PeerFailure)) {
    return { ...outline, tick: failure.tick, system: 'step', message: failure.message };
  }
  const { peer, place, message, trace = '' } = failure.details;
  return {
    ...outline,
    tick: place?.tick ?? 0,
    system: place?.system ?? 'step',
    message: `On peer ${peer}: ${message}`,
    thrownAt: placeOfThrow(trace, table.loaded.bundlePath),
  };
}

/** A failure that was seen, and that new peers did not repeat. */
export function flakyFinding(table: Table, trial: Trial, outcome: Outcome): Finding {
  const outline = outlineOf(table, trial, outcome);
  const seen = `A ${outline.kind} was seen on tick ${outline.tick}, and did not repeat in new peers.`;
  return { ...outline, kind: 'flaky', message: [seen, outline.message ?? []].flat().join(' ') };
}

function sideOf({ peer, serial }: Sighting, logs: Outcome['logs']): string {
  const origin = logs[peer].findLast(
    (seen) => seen.serial <= serial && seen.cause !== 'step',
  )?.cause;
  const history = { create: '', restore: ', restored', applyRepair: ', repaired' }[
    origin ?? 'create'
  ];
  return `peer ${peer}${history ?? ''}`;
}

/** A case ends where state first differs. The hash may take longer, so the match is played on. */
async function whenHashNoticed(table: Table, { trial, outcome }: Confirmed, options: PlayOptions) {
  const pair = pairOf(outcome) as SightingPair;
  const soon = hashNoticedTick(outcome.logs, pair);
  const ticks = ticksOf(table.loaded.subject);
  if (soon !== null || trial.scenario.ticks >= ticks) return soon;
  const longer = await table.play({ ...trial, scenario: { ...trial.scenario, ticks } }, options);
  const again = pairOf(longer);
  return again ? hashNoticedTick(longer.logs, again) : null;
}

/**
 * Plays a confirmed failure again, with ever closer focus, to name its path, system and cause.
 *
 * @param depth `brief` is for a failure that is about to be shrunk: its path and system only.
 */
export async function explain(
  table: Table,
  confirmed: Confirmed,
  depth: 'brief' | 'full',
): Promise<Finding> {
  const { trial, outcome } = confirmed;
  const outline = outlineOf(table, trial, outcome);
  const pair = pairOf(outcome);
  if (pair === undefined) return outline;

  const isFull = depth === 'full';
  const options: PlayOptions = { ...confirmed.options, announce: false, traceCallSites: isFull };
  const look = async (more: Partial<Focus>) => {
    const again = await replayWithFocus(table, trial, pair, {
      ...options,
      focus: focusOn(pair, more),
    });
    return again && pairOf(again);
  };
  let seen: SightingPair | undefined;
  // The cheapest isolation that repeats the failure. Used peers could show other values, though.
  for (const isolation of (['warm', 'instance', 'process'] as const).slice(isFull ? 1 : 0)) {
    options.isolation = isolation;
    seen = await look({});
    if (seen) break;
  }
  if (seen === undefined) return flakyFinding(table, trial, outcome);

  const { kind } = outline;
  const between = (states: unknown[]) => differencesBetween(table, trial, kind, states);
  const atEnd = between(seen.map(({ capture }) => capture?.state));
  const isHashOnly = pair[0].digest === pair[1].digest && atEnd.length === 0;
  // Of peers that meet at a position, the one that came later made the difference show.
  const latest = pair.filter(({ tick }) => tick === Math.max(pair[0].tick, pair[1].tick));
  const calls = latest.map(({ cause }) => cause).filter((cause) => cause !== 'step');
  const call = calls.findLast((cause) => cause !== 'create') ?? calls.at(0);
  const hasPhases = call === undefined && kind !== 'blind-spot';
  // Reading state in mid-tick can disturb a simulation. The system then stays unnamed.
  const phased = hasPhases ? await look({ phases: isHashOnly ? 'hash' : 'state' }) : undefined;
  const culprit = phased && culpritPhase(phased);

  let root = atEnd.at(0);
  if (culprit && atEnd.length > 1 && pair[0].tick === pair[1].tick) {
    const midway = await look({ phases: 'state', stateAtOrder: culprit.order });
    const first = between(midway?.map(({ capture }) => capture?.stateAtOrder) ?? []);
    const firstPaths = new Set(first.map(({ path }) => path));
    root = atEnd.find(({ path }) => firstPaths.has(path)) ?? root;
  }

  const values =
    root?.values ?? (isHashOnly ? pair.map(({ hash }) => ({ text: showValue(hash).text })) : []);
  const captures = (phased ?? seen).flatMap(({ capture }) => capture ?? []);
  const { differences } = trial.scenario;
  const hasHash = outcome.methods.includes('hash');
  return {
    ...outline,
    path: root?.path || null,
    pattern: root?.pattern ?? null,
    system: call ?? culprit?.system ?? 'step',
    message:
      outline.message ??
      (root || isHashOnly ? undefined : 'stateBytes() differs, and state() shows no difference.'),
    values: values.map((value, side) => ({ side: sideOf(pair[side], outcome.logs), ...value })),
    otherPaths: atEnd
      .filter((other) => other !== root)
      .slice(0, OTHER_PATHS_MAX)
      .map(({ path }) => path),
    hashNoticedTick:
      kind === 'desync' && isFull
        ? hasHash
          ? await whenHashNoticed(table, confirmed, options)
          : outline.tick
        : undefined,
    callSites: callSitesBefore(
      culprit?.order ?? Infinity,
      captures,
      differences,
      table.loaded.bundlePath,
    ),
  };
}
