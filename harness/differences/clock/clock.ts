import type { NodeHost } from '../node-host.js';
import {
  adaptMethod,
  type DifferenceDefinition,
  type Hooks,
  replaceConstructor,
  replaceDateFormat,
  replaceMethod,
  type ShimContext,
  scramble,
  setGetter,
  setMember,
  type Use,
  watchInstances,
} from '../shim.js';
import { FIRST_STEP_MS, timeLine } from './time-line.js';
import { installTimers, installWorkerTimers } from './timers.js';

const DAY_MS = 86_400_000;
const IMPORT_DATE_MS = Date.UTC(2024, 0, 1, 12);
/** Not 0, which code often takes for "never". */
const IMPORT_UPTIME_MS = 1000;
/** Spreads the starts of matches over a year, to meet every hour, weekday and season. */
const MS_PER_SEED = 7.3;
const NS_PER_SECOND = 1_000_000_000n;

/** Makes every clock a function of the moment: the tick, and the reads and waits of this call. */
function installClock(peer: ShimContext): Hooks {
  const { moment, settings, pinned, note, node } = peer;
  const startUptimeMs = () =>
    IMPORT_UPTIME_MS + ((Math.abs(settings.clockOffsetMs) * 1.0001) % DAY_MS);
  const lines: ReturnType<typeof timeLine>[] = [];
  const line = () => (lines[moment.seat] ??= timeLine(peer));
  const read = () => (pinned === 'clock' ? { steadyMs: 0, dateMs: 0 } : line().read());
  const startDateMs = (builtIn: string) => {
    note(builtIn);
    return (
      IMPORT_DATE_MS + settings.clockOffsetMs + Math.floor(scramble(moment.seed) * MS_PER_SEED)
    );
  };
  const dateMs = (builtIn: string) => Math.floor(startDateMs(builtIn) + read().dateMs);
  const uptimeMs = (builtIn: string) => {
    note(builtIn);
    return startUptimeMs() + read().steadyMs;
  };

  replaceMethod(Date, 'now', () => dateMs('Date.now'));
  replaceConstructor(
    globalThis,
    'Date',
    (args) => (args.length === 0 ? [dateMs('new Date')] : args),
    () => new Date(dateMs('Date')).toString(),
  );
  installFormatterClock(() => dateMs('Intl.DateTimeFormat'));
  installTemporalClock(() => dateMs('Temporal.Now'));

  replaceMethod(performance, 'now', () => uptimeMs('performance.now'));
  setGetter(
    performance,
    'timeOrigin',
    () => startDateMs('performance.timeOrigin') - startUptimeMs(),
  );
  installUserTiming(uptimeMs);
  installEventClock(() => startUptimeMs() + read().steadyMs, note);
  if (node?.workerThreads.isMainThread === false) installWorkerTimers(peer, node);
  else installTimers(peer);
  if (node) installProcessClock(node, uptimeMs);
  return { startMatch: () => line().restart() };
}

function installProcessClock({ process, os }: NodeHost, uptimeMs: (builtIn: string) => number) {
  const uptimeNs = (builtIn: string) => BigInt(Math.round(uptimeMs(builtIn) * 1e6));
  replaceMethod(process, 'hrtime', (_real, _self, [since]) => {
    const [seconds, nanoseconds] = (since ?? [0, 0]) as [number, number];
    const ns = uptimeNs('process.hrtime') - BigInt(seconds) * NS_PER_SECOND - BigInt(nanoseconds);
    return [Number(ns / NS_PER_SECOND), Number(ns % NS_PER_SECOND)];
  });
  setMember(process.hrtime, 'bigint', () => uptimeNs('process.hrtime.bigint'));
  replaceMethod(process, 'uptime', () => uptimeMs('process.uptime') / 1000);
  replaceMethod(os, 'uptime', () => uptimeMs('os.uptime') / 1000);
}

/** A formatter that is given no date reads the engine's clock directly. */
function installFormatterClock(nowMs: () => number): void {
  const orNow = (date: unknown) => (date === undefined ? nowMs() : date);
  adaptMethod(Intl.DateTimeFormat.prototype, 'formatToParts', ([date]) => [orNow(date)]);
  replaceDateFormat((format, date) => format(orNow(date)));
}

/** So do marks, and measures that are given no end. */
function installUserTiming(uptimeMs: (builtIn: string) => number): void {
  adaptMethod(performance, 'mark', ([name, options]) => [
    name,
    { startTime: uptimeMs('performance.mark'), ...(options as object) },
  ]);
  adaptMethod(performance, 'measure', (args) => {
    const [name, start, end] = args;
    const options: { start?: unknown; end?: unknown; duration?: unknown } =
      typeof start === 'string' ? { start } : { ...(start as object) };
    const hasEnd = (end ?? options.end ?? options.duration) !== undefined;
    return hasEnd ? args : [name, { ...options, end: uptimeMs('performance.measure') }];
  });
}

/** An event that the engine made itself has the time at which it is first asked. */
function installEventClock(uptimeMs: () => number, note: ShimContext['note']): void {
  const stamps = new WeakMap<Event, number>();
  const stamp = (event: Event) => stamps.get(event) ?? stamps.set(event, uptimeMs()).get(event);
  for (const name of ['Event', 'CustomEvent']) watchInstances(globalThis, name, stamp);
  setGetter(Event.prototype, 'timeStamp', function (this: Event) {
    note('Event.timeStamp');
    return stamp(this);
  });
}

/** Newer engines have `Temporal`, whose clock does not go through `Date`. */
function installTemporalClock(nowMs: () => number): void {
  const temporal = Reflect.get(globalThis, 'Temporal');
  if (!temporal) return;
  const { Now, Instant } = temporal;
  const instant = () => Instant.fromEpochMilliseconds(nowMs());
  const zoned = (zone: unknown) => instant().toZonedDateTimeISO(zone ?? Now.timeZoneId());
  replaceMethod(Now, 'instant', instant);
  replaceMethod(Now, 'zonedDateTimeISO', (_real, _self, [zone]) => zoned(zone));
  for (const kind of ['DateTime', 'Date', 'Time']) {
    replaceMethod(Now, `plain${kind}ISO`, (_real, _self, [zone]) =>
      zoned(zone)[`toPlain${kind}`](),
    );
  }
}

const CLOCK_STEP_MS_MAX = 1000;
const CLOCK_RATE_MAX = 1000;
/** About 31 years, which keeps every virtual date after 1970. */
const CLOCK_OFFSET_MS_MAX = 1e12;

/** A line that makes a generator. */
const SEEDING = /seed|rng\b|\balea\b|mulberry|xoshiro|new \w*random|srand/i;

function remedyFor({ builtIn, source, isAtStart, settings }: Use): string | undefined {
  if (/^set|timeout$/.test(builtIn)) {
    return 'Keep the tick on which it is due in the state, and check that in step; leave timers to what is only shown.';
  }
  // The shrinker keeps the step only where the failure needs it.
  if (settings.clockStepMs !== undefined) {
    return 'Budget the work by a count, such as the nodes searched, and not by the time that it takes.';
  }
  return isAtStart || SEEDING.test(source)
    ? 'Take what a match starts from, such as the seed of a generator, from peer.seed or the setup.'
    : undefined;
}

export const clock: DifferenceDefinition = {
  remedy: 'Count ticks in the simulation; keep real time for logs and rendering.',
  remedyFor,
  settings: {
    clockRate: {
      first: 1,
      choices: [7.3, 0.13, 61.7, 0.011, 1.9, 0.53, 1.03, 0.97],
      schema: (z) => z.number().positive().max(CLOCK_RATE_MAX),
    },
    clockOffsetMs: {
      first: 0,
      // Days to years, and round in no unit, so that every field of a date differs.
      choices: [34_998_127_337, -40_411_033_771, 3_300_457_913, -9_131_719, 71_003_911_559],
      schema: (z) => z.number().min(-CLOCK_OFFSET_MS_MAX).max(CLOCK_OFFSET_MS_MAX),
    },
    clockStepMs: {
      first: FIRST_STEP_MS,
      simplest: FIRST_STEP_MS,
      choices: [0.25, 1.3, 0.04, 0.002, 0.11, 0.0045, 0.6],
      schema: (z) => z.number().positive().max(CLOCK_STEP_MS_MAX),
    },
  },
  install: installClock,
};
