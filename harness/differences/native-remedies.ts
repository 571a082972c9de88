/** Remedies for a native program, where the usual one speaks of JavaScript. */
export const NATIVE_REMEDIES: Readonly<Record<string, string>> = {
  libm: 'Compute it from + - * / and sqrt (a software libm), or ship a table of constants.',
  random:
    "Draw from a generator of your own, seeded with the match's seed and saved with the state.",
  locale: 'Read, write and compare text with no locale: std::from_chars, std::to_chars, strcmp.',
  timezone: 'Use gmtime and timegm in place of localtime and mktime.',
  sort: 'Break every tie in the comparator, as by id, or use std::stable_sort.',
  memory:
    'Initialise every field, read nothing after it is freed, and never order or hash by address.',
  history: 'Reset static counters, caches and pools in create, or move them into the world.',
};
