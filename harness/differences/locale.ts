import { replaceConstructor, replaceMethod } from './replace-built-in.js';
import type { NoteUse } from './usage-log.js';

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
export function installLocale(locale: string, differs: boolean, note: NoteUse): void {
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
}
