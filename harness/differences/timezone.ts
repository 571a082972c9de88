import {
  adaptMethod,
  type DifferenceDefinition,
  isAccepted,
  replaceConstructor,
  type ShimContext,
} from './shim.js';

// East and west in turn, far enough to change the date, with odd minutes and daylight saving.
const TIMEZONES = [
  'Pacific/Chatham',
  'America/St_Johns',
  'Asia/Kathmandu',
  'Pacific/Pago_Pago',
  'Australia/Lord_Howe',
  'America/Los_Angeles',
  'Europe/Berlin',
];

const LOCAL_METHOD =
  /^([gs]et(FullYear|Year|Month|Date|Day|Hours|Minutes|TimezoneOffset)|to(Date|Time)?String)$/;
const FORMAT_METHODS = ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'];
/** An ISO date without a time is in UTC; other text is local unless it names a zone. */
const ABSOLUTE_TEXT = /^\d{4}(-\d\d){0,2}$|\dZ$|GMT|UTC|:\d\d(\.\d+)? ?[+-]\d\d:?\d\d$/i;

const isLocalText = (value: unknown) => typeof value === 'string' && !ABSOLUTE_TEXT.test(value);
const namesNoZone = (options: unknown) =>
  (options as Intl.DateTimeFormatOptions | undefined)?.timeZone === undefined;

/** The engine itself applies the zone. The shims only note which calls depend on it. */
function installTimezone({ differs, settings, note, node }: ShimContext): undefined {
  // Windows ignores the variable at start, but Node and Bun heed an assignment.
  let applied: string | undefined;
  const applyZone = () => {
    if (node && applied !== settings.timezone) node.process.env.TZ = applied = settings.timezone;
  };
  applyZone();
  if (!differs) return;

  const watch = (builtIn: string, isLocal: (args: unknown[]) => boolean) => (args: unknown[]) => {
    if (!isLocal(args)) return args;
    // A change of zone is slow, so one between seats waits until it is needed.
    applyZone();
    note(builtIn);
    return args;
  };
  const watchMethod = (owner: object, name: string, isLocal: (args: unknown[]) => boolean) =>
    adaptMethod(owner, name, watch(`Date.${name}`, isLocal));

  for (const name of Object.getOwnPropertyNames(Date.prototype)) {
    if (LOCAL_METHOD.test(name)) watchMethod(Date.prototype, name, () => true);
  }
  for (const name of FORMAT_METHODS) {
    watchMethod(Date.prototype, name, ([, options]) => namesNoZone(options));
  }
  watchMethod(Date, 'parse', ([text]) => isLocalText(text));
  replaceConstructor(
    globalThis,
    'Date',
    watch('new Date', (args) => args.length > 1 || isLocalText(args[0])),
  );
  replaceConstructor(
    Intl,
    'DateTimeFormat',
    watch('Intl.DateTimeFormat', ([, options]) => namesNoZone(options)),
  );
}

// Newer engines accept offsets such as "+01:00" in `Intl`, but none does in `TZ`.
const isTimezone = (timeZone: string) =>
  /^[a-z]/i.test(timeZone) && isAccepted(() => new Intl.DateTimeFormat('en-US', { timeZone }));

export const timezone: DifferenceDefinition = {
  remedy: "Use Date.UTC and the UTC methods of Date, or pass timeZone: 'UTC'.",
  nativeRemedy: 'Use gmtime and timegm in place of localtime and mktime.',
  settings: {
    timezone: {
      first: 'UTC',
      choices: TIMEZONES,
      schema: (z) =>
        z.string().refine(isTimezone, 'expected a known time zone, such as "Europe/Berlin"'),
    },
  },
  install: installTimezone,
};
