import * as z from 'zod';

const CLOCK_RATE_MAX = 1000;
/** About 31 years, which keeps every virtual date after 1970. */
const CLOCK_OFFSET_MS_MAX = 1e12;

/** `Intl` refuses what it cannot parse by throwing. */
function accepted(test: (name: string) => unknown): (name: string) => boolean {
  return (name) => {
    try {
      return Boolean(test(name));
    } catch {
      return false;
    }
  };
}

const isLocale = accepted((locale) => Intl.Collator.supportedLocalesOf(locale).length);
// Newer engines accept offsets such as "+01:00" in `Intl`, but none does in `TZ`.
const isTimezone = accepted(
  (timeZone) => /^[a-z]/i.test(timeZone) && new Intl.DateTimeFormat('en-US', { timeZone }),
);

/** Settings as a case stores them: only those that its differences need. */
export const environmentSettingsSchema = z
  .strictObject({
    locale: z.string().refine(isLocale, 'expected a known locale, such as "da-DK"'),
    timezone: z.string().refine(isTimezone, 'expected a known time zone, such as "Europe/Berlin"'),
    clockRate: z.number().positive().max(CLOCK_RATE_MAX),
    clockOffsetMs: z.number().min(-CLOCK_OFFSET_MS_MAX).max(CLOCK_OFFSET_MS_MAX),
  })
  .partial();
