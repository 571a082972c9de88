/** What the second peer has under `locale`, `timezone` and `clock`. */
export interface EnvironmentSettings {
  locale: string;
  timezone: string;
  /** Virtual seconds per second of the first peer. */
  clockRate: number;
  clockOffsetMs: number;
}

/** What the first peer has, and the second where a difference is off. */
export const FIRST_PEER_SETTINGS: EnvironmentSettings = {
  locale: 'en-US',
  timezone: 'UTC',
  clockRate: 1,
  clockOffsetMs: 0,
};

// Real locales, so that an order which differs here also differs on some player's machine.
const LOCALES = [
  'da-DK', // capitals first; "aa", å, ä and ö after z
  'haw-US', // vowels before consonants
  'da-DK', // again, since the first batch is short and this one differs in the most ways
  'cs-CZ', // "ch" after h
  'et-EE', // z between s and t
  'az-AZ', // x after h, q after k, I before i
  'lt-LT', // y before j
  'sv-SE',
  'tr-TR',
] as const;

// East and west in turn, far enough to change the date, with odd minutes and daylight saving.
const TIMEZONES = [
  'Pacific/Chatham',
  'America/St_Johns',
  'Asia/Kathmandu',
  'Pacific/Pago_Pago',
  'Australia/Lord_Howe',
  'America/Los_Angeles',
  'Europe/Berlin',
] as const;

const CLOCK_RATES = [7.3, 0.13, 61.7, 0.011, 1.9, 0.53, 1.03, 0.97] as const;

// Days to years, and round in no unit, so that every field of a date differs.
const CLOCK_OFFSETS_MS = [
  34_998_127_337, -40_411_033_771, 3_300_457_913, -9_131_719, 71_003_911_559,
] as const;

function cycle<T>(choices: readonly [T, ...T[]], index: number): T {
  return choices[index % choices.length] ?? choices[0];
}

/** The most revealing come first. The lists differ in length, so a long run mixes them. */
export function settingsForBatch(index: number): EnvironmentSettings {
  return {
    locale: cycle(LOCALES, index),
    timezone: cycle(TIMEZONES, index),
    clockRate: cycle(CLOCK_RATES, index),
    clockOffsetMs: cycle(CLOCK_OFFSETS_MS, index),
  };
}
