import {
  type DifferenceDefinition,
  isAccepted,
  navigatorOf,
  replaceConstructor,
  replaceMethod,
  type ShimContext,
  setGetter,
} from './shim.js';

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
];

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

/**
 * Supplies the locale wherever a caller names none; Windows and Bun ignore `LC_ALL`.
 *
 * No one locale differs from English in every way, so a peer that `differs` mixes them, as a
 * POSIX machine can: `locale` collates, case mapping is Turkish, and decimals have a comma.
 */
function installLocale({ differs, settings: { locale }, note, node }: ShimContext): undefined {
  const { NumberFormat } = Intl;
  let formatLocale = differs ? undefined : locale;
  // Found on first use, since loading number formats slows a peer's start.
  const forFormats = () => {
    formatLocale ??= new NumberFormat(locale).format(0.5).includes(',') ? locale : 'de-DE';
    return formatLocale;
  };
  const forCollation = () => locale;
  const forCase = () => (differs ? 'tr-TR' : locale);

  const supply =
    (builtIn: string, position: number, fallback: () => string) => (args: unknown[]) => {
      if (namesNoLocale(args[position])) {
        note(builtIn);
        args[position] = fallback();
      }
      return args;
    };
  const replace = (owner: object, name: string, position: number, fallback: () => string) => {
    const adapt = supply(name, position, fallback);
    replaceMethod(owner, name, (real, self, args) => real.apply(self, adapt(args)));
  };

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

  for (const [name, value] of Object.entries({
    language: locale,
    languages: Object.freeze([locale]),
  })) {
    setGetter(navigatorOf(node), name, () => {
      note(`navigator.${name}`);
      return value;
    });
  }
}

const isLocale = (name: string) => isAccepted(() => Intl.Collator.supportedLocalesOf(name).length);

export const locale: DifferenceDefinition = {
  remedy: 'Compare strings with < and >, and format with String or toFixed, or name a locale.',
  remedyFor: ({ builtIn }) =>
    builtIn.startsWith('navigator.')
      ? "Let the player's language decide only what is shown, or make it part of the setup."
      : undefined,
  settings: {
    locale: {
      first: 'en-US',
      choices: LOCALES,
      schema: (z) => z.string().refine(isLocale, 'expected a known locale, such as "da-DK"'),
    },
  },
  install: installLocale,
};
