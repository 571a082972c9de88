import type { EnvironmentSettings } from '../contract/differences.js';
import {
  adaptMethod,
  type DifferenceDefinition,
  isAccepted,
  navigatorOf,
  replaceConstructor,
  type Setting,
  type ShimContext,
  setGetter,
  type Use,
} from './shim.js';

// Real locales, so that an order which differs here also differs on some player's machine.
const COLLATIONS = [
  'da-DK', // capitals first; "aa", å, ä and ö after z
  'haw-US', // vowels before consonants
  'da-DK', // again, since the first batch is short and this one differs in the most ways
  'cs-CZ', // "ch" after h
  'et-EE', // z between s and t
  'az-AZ', // x after h, q after k, I before i
  'lt-LT', // y before j
  'es-ES', // ñ after n
  'sv-SE',
  'tr-TR',
  'zh-CN', // Chinese by its sound, and before Latin
];

/** What games are most often translated into. The first has a decimal comma, and the last its own digits. */
const LANGUAGES = 'de-DE zh-CN fr-FR ja-JP es-ES ru-RU pt-BR ko-KR it-IT pl-PL tr-TR zh-TW ar-EG';
const CASE_LOCALE = 'tr-TR';

const FORMATTERS = [
  'DateTimeFormat',
  'DisplayNames',
  'DurationFormat',
  'ListFormat',
  'NumberFormat',
  'PluralRules',
  'RelativeTimeFormat',
  'Segmenter',
];

/** `'default'` is no locale, but a common way to ask for the machine's. */
function namesNoLocale(locales: unknown): boolean {
  if (Array.isArray(locales)) return locales.every(namesNoLocale);
  return locales === undefined || locales === 'default';
}

type Settings = Pick<EnvironmentSettings, 'locale' | 'language'>;

/** The locale of the formats of a peer that differs. Without a language, it has a decimal comma. */
function formatLocaleOf({ locale, language }: Settings): string {
  return language || (new Intl.NumberFormat(locale).format(0.5).includes(',') ? locale : 'de-DE');
}

/**
 * Supplies the locale wherever a caller names none; Windows and Bun ignore `LC_ALL`.
 *
 * No one locale differs from English in every way, so a peer that `differs` mixes them, as a
 * POSIX machine can: `locale` collates, case mapping is Turkish, and `language` has the rest.
 */
function installLocale({ isOn, settings, note, node }: ShimContext): undefined {
  let formatLocale: string | undefined;
  // Found on first use, since loading number formats slows a peer's start.
  const otherFormats = () => (formatLocale ??= formatLocaleOf(settings));
  const forFormats = () => (isOn() ? otherFormats() : settings.locale);
  const forCollation = () => settings.locale;
  const forCase = () => (isOn() ? CASE_LOCALE : settings.locale);

  const supply =
    (builtIn: string, position: number, fallback: () => string) => (args: unknown[]) => {
      if (namesNoLocale(args[position])) {
        note(builtIn);
        args[position] = fallback();
      }
      return args;
    };
  const replace = (owner: object, name: string, position: number, fallback: () => string) =>
    adaptMethod(owner, name, supply(name, position, fallback));

  replaceConstructor(Intl, 'Collator', supply('Intl.Collator', 0, forCollation));
  for (const name of FORMATTERS) {
    replaceConstructor(Intl, name, supply(`Intl.${name}`, 0, forFormats));
  }
  replace(String.prototype, 'localeCompare', 1, forCollation);
  replace(String.prototype, 'toLocaleLowerCase', 0, forCase);
  replace(String.prototype, 'toLocaleUpperCase', 0, forCase);
  // Arrays and typed arrays call these on their elements.
  for (const { prototype } of [Number, BigInt, Date]) {
    replace(prototype, 'toLocaleString', 0, forFormats);
  }
  replace(Date.prototype, 'toLocaleDateString', 0, forFormats);
  replace(Date.prototype, 'toLocaleTimeString', 0, forFormats);

  for (const name of ['language', 'languages']) {
    setGetter(navigatorOf(node), name, () => {
      note(`navigator.${name}`);
      const language = settings.language || settings.locale;
      return name === 'language' ? language : Object.freeze([language]);
    });
  }
}

const isLocale = (name: string) => isAccepted(() => Intl.Collator.supportedLocalesOf(name).length);

function remedyFor({ builtIn, settings }: Use): string {
  const { locale = COLLATIONS[0], language = '' } = settings;
  const saw = (name: string) => `${builtIn} saw the locale ${name}.`;
  if (builtIn.startsWith('navigator.')) {
    return `${saw(language || locale)} Let the player's language decide only what is shown, or make it part of the setup.`;
  }
  if (/Case$/.test(builtIn)) return `${saw(CASE_LOCALE)} Use ${builtIn.replace('Locale', '')}.`;
  return /Compare|Collator/.test(builtIn)
    ? `${saw(locale)} Compare strings with < and >, or name a locale.`
    : `${saw(formatLocaleOf({ locale, language }))} Keep what it gives for display; in rules, use String, toFixed or toISOString, or name a locale.`;
}

const schema: Setting<string>['schema'] = (z) =>
  z.string().refine(isLocale, 'expected a known locale, such as "da-DK"');

export const locale: DifferenceDefinition = {
  remedy: 'Compare strings with < and >, and format with String or toFixed, or name a locale.',
  nativeRemedy:
    'Read, write and compare text with no locale: std::from_chars, std::to_chars, strcmp.',
  remedyFor,
  settings: {
    locale: { first: 'en-US', simplest: COLLATIONS[0], choices: COLLATIONS, schema },
    language: { first: '', simplest: '', choices: LANGUAGES.split(' '), schema },
  },
  install: installLocale,
};
