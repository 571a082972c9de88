import type * as Zod from 'zod';
import type { Difference, EnvironmentSettings } from '../contract/differences.js';
import { clock } from './clock.js';
import { libm } from './libm.js';
import { locale } from './locale.js';
import { random } from './random.js';
import type { DifferenceDefinition, Setting } from './shim.js';
import { sort } from './sort.js';
import { timezone } from './timezone.js';

/** Every built-in difference. Shims are installed in this order, so a later one wraps an earlier. */
export const DIFFERENCE_TABLE: Record<Difference, DifferenceDefinition> = {
  random,
  clock,
  locale,
  timezone,
  libm,
  sort,
  // These act through the unit in fp/.
  ftz: {
    remedy: 'Zero tiny values yourself before you branch on, divide by, accumulate or hash them.',
  },
  daz: {
    remedy:
      'Zero tiny values yourself before they become operands, and fold subnormals in the hash.',
  },
  'nan-bits': {
    remedy: 'Guard the operation that makes the NaN; never read the sign or bits of one.',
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
  },
};

type SettingKey = keyof EnvironmentSettings;
type SettingRow = Setting<unknown> & { key: SettingKey; difference: string };

const SETTINGS = Object.entries(DIFFERENCE_TABLE).flatMap(([difference, { settings = {} }]) =>
  Object.entries(settings).map(([key, setting]) => ({ ...setting, key, difference }) as SettingRow),
);

function mapSettings<Result = EnvironmentSettings>(read: (row: SettingRow) => unknown): Result {
  return Object.fromEntries(SETTINGS.map((row) => [row.key, read(row)])) as Result;
}

/** The lists of choices differ in length, so a long run mixes them. */
export function settingsForBatch(index: number): EnvironmentSettings {
  return mapSettings(({ choices }) => choices[index % choices.length]);
}

/** What a peer really has: a setting counts only while its difference is on. */
export function effectiveSettings(
  differences: readonly string[],
  settings: Partial<EnvironmentSettings>,
): EnvironmentSettings {
  return mapSettings(({ key, difference, first, choices }) =>
    differences.includes(difference) ? (settings[key] ?? choices[0]) : first,
  );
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

/** What to change when a failure needs the difference. A subject's own differences have none. */
export function remediesOf(difference: string): string[] {
  return Object.hasOwn(DIFFERENCE_TABLE, difference)
    ? [DIFFERENCE_TABLE[difference as Difference].remedy]
    : [];
}

/** Settings as a case stores them: only those that its differences need. */
export function settingsSchema(z: typeof Zod) {
  type Shape = { [Key in SettingKey]: Zod.ZodType<EnvironmentSettings[Key]> };
  return z.strictObject(mapSettings<Shape>(({ schema }) => schema(z))).partial();
}
