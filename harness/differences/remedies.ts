import type { Difference } from '../contract/differences.js';

/** What to change when a failure needs the difference. */
export const REMEDIES: Record<Difference, string> = {
  ftz: 'Zero tiny values yourself before you branch on, divide by, accumulate or hash them.',
  daz: 'Zero tiny values yourself before they become operands, and fold subnormals in the hash.',
  'nan-bits': 'Guard the operation that makes the NaN; never read the sign or bits of one.',
  fma: 'Build every peer without contraction (-ffp-contract=off), or fuse explicitly on all.',
  'extended-precision': 'Round each intermediate to its own width (SSE2, not x87; Math.fround).',
  rounding: 'Set round-to-nearest before each tick, since a driver or library can change it.',
  libm: 'Compute it from + - * / and Math.sqrt (a software libm), or ship a table of constants.',
  random: 'Draw from a generator that is seeded with peer.seed and saved with the state.',
  clock: 'Count ticks in the simulation; keep real time for logs and rendering.',
  locale: 'Compare strings with < and >, and format with String or toFixed, or name a locale.',
  timezone: "Use Date.UTC and the UTC methods of Date, or pass timeZone: 'UTC'.",
  sort: 'Make the comparator pure and consistent: negative, positive, or 0 for a tie.',
  'local-player': 'Let the local player decide only what is shown, never what is simulated.',
  frames: 'Let frames only read the simulation; keep what they write out of rules, state and hash.',
  'local-commands': 'Give local actions their own state and generator, or send them as commands.',
  history: 'Move counters, caches and pools from the module into the simulation, or reset them.',
};
