// The second peer answers as some other real engine or system does, where the standards allow both.
import {
  adaptMethod,
  type DifferenceDefinition,
  replaceConstructor,
  replaceDateFormat,
  replaceMethod,
  type ShimContext,
  setMember,
} from './shim.js';

const MONTH = '(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?';
/** The standard's forms, and those that every engine has always read. Some engine refuses the rest. */
const PORTABLE_DATES = [
  /^([+-]\d{6}|\d{4})(-\d\d){0,2}(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$/,
  new RegExp(`^\\s*([a-z]+,? )?(${MONTH} \\d\\d?,?|\\d\\d? ${MONTH},?) -?\\d{4}`, 'i'),
  /^\s*(\d{4}\/\d\d?\/\d\d?|\d\d?\/\d\d?\/\d{4})($|[, ])/,
];

/** V8's words, and those of Firefox or Safari for the same error. */
const ERROR_TEXTS: [RegExp, string][] = [
  [/^Cannot (?:read|set) properties of (\w+) \(\w+ '(.*)'\)$/, `can't access property "$2" of $1`],
  [/^Unexpected end of JSON input$/, 'JSON Parse error: Unexpected EOF'],
  [
    /^(.* JSON at position \d+.*|.* is not valid JSON)$/s,
    'JSON Parse error: Unable to parse JSON string',
  ],
  [/^Converting circular structure to JSON.*/s, 'cyclic object value'],
  [/^Do not know how to serialize a BigInt$/, "BigInt value can't be serialized in JSON"],
  [/^(\S+) is not a function$/, "$1 is not a function. (In '$1()', '$1' is undefined)"],
  [/^Cannot convert undefined or null to object$/, "can't convert undefined to object"],
  [/^Cannot assign to read only property '(.*?)' of .*/, '"$1" is read-only'],
  [
    /^Cannot add property (.*), object is not extensible$/,
    `can't define property "$1": Object is not extensible`,
  ],
  [/^Invalid array length$/, 'invalid array length'],
  [/^Invalid time value$/, 'invalid date'],
  [/^Invalid count value: .*/, 'repeat count must be non-negative'],
  [/^Reduce of empty array with no initial value$/, 'reduce of empty array with no initial value'],
  [/^Offset is outside the bounds of the DataView$/, 'Out of bounds access'],
  [/^offset is out of bounds$/, 'source array is too long'],
  [/^URI malformed$/, 'malformed URI sequence'],
  [/^Division by zero$/, 'BigInt division by zero'],
  [/^Cannot mix BigInt and other types.*/, "can't convert BigInt to number"],
  [/^Cannot convert .* to a BigInt$/, 'invalid BigInt syntax'],
  [/^The number .* cannot be converted to a BigInt .*/, 'Not an integer'],
  [/^toFixed\(\) digits argument/, 'toFixed() argument'],
  [/^Maximum call stack size exceeded$/, 'Maximum call stack size exceeded.'],
];
/** A plain `Error` is the subject's own, whatever it says. */
const ENGINE_ERRORS: unknown[] = [TypeError, RangeError, SyntaxError, URIError];

function installDates({ isOn, note }: ShimContext): void {
  const { parse } = Date;
  const refuse = (builtIn: string, args: unknown[]) => {
    const [text] = args;
    if (!isOn() || args.length !== 1 || typeof text !== 'string') return args;
    if (PORTABLE_DATES.some((form) => form.test(text)) || Number.isNaN(parse(text))) return args;
    note(builtIn);
    return [Number.NaN];
  };
  adaptMethod(Date, 'parse', ([text]) => refuse('Date.parse', [text]));
  replaceConstructor(globalThis, 'Date', (args) => refuse('new Date', args));
}

/** ICU 72 put a narrow space before AM and PM. Some engines have kept it, and others undo it. */
function installSpaces({ isOn, note }: ShimContext): void {
  const otherSpace = (builtIn: string) => (space: string) => {
    if (!isOn()) return space;
    note(builtIn);
    return space === ' ' ? '\u202f' : ' ';
  };
  const respace = (builtIn: string, text: unknown) =>
    (text as string).replace(/(?<=\d)[ \u202f](?=[AP]M)/g, otherSpace(builtIn));
  const { prototype } = Intl.DateTimeFormat;
  for (const [owner, name] of [
    [Date.prototype, 'toLocaleString'],
    [Date.prototype, 'toLocaleTimeString'],
    [prototype, 'formatRange'],
  ] as const) {
    replaceMethod(owner, name, (real, self, args) => respace(name, real.apply(self, args)));
  }
  replaceDateFormat((format, date) => respace('Intl.DateTimeFormat', format(date)));
  replaceMethod(prototype, 'formatToParts', (real, self, args) => {
    const parts = real.apply(self, args) as Intl.DateTimeFormatPart[];
    for (const [index, part] of parts.entries()) {
      if (!/^[AP]M$/.test(parts[index + 1]?.value)) continue;
      part.value = part.value.replace(/^[ \u202f]$/, otherSpace('Intl.DateTimeFormat'));
    }
    return parts;
  });
}

function installErrors({ isOn, note, bundleHooks }: ShimContext): void {
  const reword = (thrown: unknown) => {
    if (!isOn() || !(thrown instanceof Error) || !ENGINE_ERRORS.includes(thrown.constructor))
      return thrown;
    const [words, others] = ERROR_TEXTS.find(([text]) => text.test(thrown.message)) ?? [];
    if (words && Reflect.set(thrown, 'message', thrown.message.replace(words, others as string))) {
      note('Error.message');
    }
    return thrown;
  };
  bundleHooks.caught = reword;
  adaptMethod(Promise.prototype, 'catch', ([handle]) => [
    typeof handle === 'function' ? (error: unknown) => handle(reword(error)) : handle,
  ]);

  // As in Firefox and Safari, with no heading.
  Error.prepareStackTrace = (error, sites) => {
    if (!isOn()) return [error, ...sites].join('\n    at ');
    note('Error.stack');
    const lines = sites.map((site) => {
      const place = [site.getFileName(), site.getLineNumber(), site.getColumnNumber()].join(':');
      return `${site.getFunctionName() ?? ''}@${place}\n`;
    });
    // The harness knows an overflow by its heading.
    return (/^Maximum call stack/.test(error.message) ? `${error}\n` : '') + lines.join('');
  };
}

function installPlatform(peer: ShimContext): undefined {
  const { differs, isOn, note, bundleHooks, node } = peer;
  if (!differs) return;
  installDates(peer);
  installSpaces(peer);
  installErrors(peer);
  if (!node) return;
  const { EOL } = node.os;
  const lineEnd = EOL === '\n' ? '\r\n' : '\n';
  setMember(node.os, 'EOL', lineEnd);
  bundleHooks.lineEnd = (value) => {
    if (value !== lineEnd) return value;
    note('os.EOL');
    return isOn() ? value : EOL;
  };
}

const REMEDIES: [builtIn: RegExp, remedy: string][] = [
  [/^(new Date|Date\.parse)$/, 'Write dates as ISO 8601 (2021-11-20T00:00:00Z), or as numbers.'],
  [
    /^Error\./,
    "Keep the text of built-in errors and stacks out of rules and state; use the error's class or a code of your own.",
  ],
  [/^os\.EOL$/, "End lines with '\\n' in whatever is hashed, compared or split."],
  [
    /Locale|format/i,
    'Keep formatted text for display; let rules read the numbers that it was made from.',
  ],
];

export const platform: DifferenceDefinition = {
  remedy:
    'Rely only on what the standard fixes: ISO dates, error classes, and no formatted text in rules.',
  remedyFor: ({ builtIn }) => REMEDIES.find(([names]) => names.test(builtIn))?.[1],
  install: installPlatform,
};
