import type * as Zod from 'zod';
import type { Difference, EnvironmentSettings } from '../contract/differences.js';
import { asyncOrder } from './async-order/async-order.js';
import { BUILD_TABLE } from './builds.js';
import { clock } from './clock/clock.js';
import { directoryOrder } from './directory-order.js';
import { gc } from './gc.js';
import { libm } from './libm.js';
import { locale } from './locale.js';
import { memory } from './memory.js';
import { minify } from './minify.js';
import { nanBits } from './nan-bits.js';
import { platform } from './platform.js';
import { random } from './random.js';
import type { DifferenceDefinition, Setting } from './shim.js';
import { sort } from './sort.js';
import { threads } from './threads.js';
import { timezone } from './timezone.js';

/** Every built-in difference. Shims are installed in this order, so a later one wraps an earlier. */
export const DIFFERENCE_TABLE: Record<Difference, DifferenceDefinition> = {
  random,
  clock,
  locale,
  timezone,
  libm,
  sort,
  'directory-order': directoryOrder,
  'async-order': asyncOrder,
  gc,
  platform,
  memory,
  threads,
  minify,
  'nan-bits': nanBits,
  // These act through the unit in fp/.
  ftz: {
    remedy: 'Zero tiny values yourself before you branch on, divide by, accumulate or hash them.',
  },
  daz: {
    remedy:
      'Zero tiny values yourself before they become operands, and fold subnormals in the hash.',
  },
  fma: {
    remedy: 'Build every peer without contraction (-ffp-contract=off), or fuse explicitly on all.',
  },
  'extended-precision': {
    remedy: 'Round each intermediate to its own width (SSE2, not x87; Math.fround).',
  },
  rounding: {
    remedy: 'Set round-to-nearest before each tick, since a driver or library can change it.',
  },
  // These are in what the second peer is asked to do.
  'local-player': {
    remedy: 'Let the local player decide only what is shown, never what is simulated.',
  },
  frames: {
    remedy:
      'Let frames only read the simulation; keep what they write out of rules, state and hash.',
  },
  'local-commands': {
    remedy: 'Give local actions their own state and generator, or send them as commands.',
  },
  history: {
    remedy: 'Move counters, caches and pools from the module into the simulation, or reset them.',
    nativeRemedy: 'Reset static counters, caches and pools in create, or move them into the world.',
  },
  ...BUILD_TABLE,
};

type SettingKey = keyof EnvironmentSettings;
type SettingRow = Setting<unknown> & { key: SettingKey; difference: string };

const SETTINGS = Object.entries(DIFFERENCE_TABLE).flatMap(([difference, { settings = {} }]) =>
  Object.entries(settings).map(([key, setting]) => ({ ...setting, key, difference }) as SettingRow),
);

function mapSettings<Result = EnvironmentSettings>(read: (row: SettingRow) => unknown): Result {
  return Object.fromEntries(SETTINGS.map((row) => [row.key, read(row)])) as Result;
}

/** Another locale needs another process. So only the first few come one after another. */
const SCENARIOS_PER_LOCALE = 8;

/**
 * The lists of choices differ in length, so a long run mixes them.
 *
 * @param localeUses How many of the batch's earlier scenarios used the locale.
 */
export function settingsForBatch(index: number, localeUses = 0): EnvironmentSettings {
  const early = Math.min(localeUses, SCENARIOS_PER_LOCALE);
  const localeTurn = early + Math.floor((localeUses - early) / SCENARIOS_PER_LOCALE);
  return mapSettings(({ difference, choices }) => {
    const turn = difference === 'locale' ? index + localeTurn : index;
    return choices[turn % choices.length];
  });
}

/** What a peer really has: a setting counts only while its difference is on. */
export function effectiveSettings(
  differences: readonly string[],
  settings: Partial<EnvironmentSettings>,
): EnvironmentSettings {
  return mapSettings(({ key, difference, first, simplest, choices }) =>
    differences.includes(difference) ? (settings[key] ?? simplest ?? choices[0]) : first,
  );
}

/** Variables for a peer's process, so that it takes no zone or locale from the machine. */
export function processVariables(
  differences: readonly string[],
  settings: Partial<EnvironmentSettings>,
): Record<string, string> {
  const { locale, timezone } = effectiveSettings(differences, settings);
  const { language, region } = new Intl.Locale(locale);
  const posixLocale = `${region ? `${language}_${region}` : language}.UTF-8`;
  return {
    TZ: timezone,
    LC_ALL: posixLocale,
    LANG: posixLocale,
    // A tail call would drop the caller of a shim from Bun's stack.
    BUN_JSC_useTailCalls: '0',
  };
}

/** The settings that belong to these differences. */
export function settingsUsedBy(
  differences: readonly string[],
  settings: Partial<EnvironmentSettings>,
): Partial<EnvironmentSettings> {
  const used = SETTINGS.filter(
    (row) => differences.includes(row.difference) && row.key in settings,
  );
  return Object.fromEntries(used.map(({ key }) => [key, settings[key]]));
}

/** For each setting that has a simplest value, the change to it. The first peer's is left out. */
export const SIMPLIFICATIONS = SETTINGS.filter((row) => 'simplest' in row).map(
  ({ key, first, simplest }) =>
    (settings: Partial<EnvironmentSettings>): Partial<EnvironmentSettings> => {
      const { [key]: value, ...others } = settings;
      return value === undefined || simplest === first ? others : { ...settings, [key]: simplest };
    },
);

/** What to change when a failure needs the difference. A subject's own differences have none. */
export function remediesOf(
  difference: string,
  callSites: readonly { difference: string; remedy?: string }[],
  isNative = false,
): string[] {
  if (!Object.hasOwn(DIFFERENCE_TABLE, difference)) return [];
  const { remedy, nativeRemedy = remedy } = DIFFERENCE_TABLE[difference as Difference];
  if (isNative) return [nativeRemedy];
  const fitting = callSites.flatMap(
    (site) => (site.difference === difference && site.remedy) || [],
  );
  return fitting.length > 0 ? [...new Set(fitting)] : [remedy];
}

/** Settings as a case stores them: only those that its differences need. */
export function settingsSchema(z: typeof Zod) {
  type Shape = { [Key in SettingKey]: Zod.ZodType<EnvironmentSettings[Key]> };
  return z.strictObject(mapSettings<Shape>(({ schema }) => schema(z))).partial();
}
