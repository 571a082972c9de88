import type { RegistryListing } from '../contract/registry.js';
import { InputError } from '../plumbing/input-error.js';
import { counted, plainText } from '../plumbing/text.js';
import { type Macro, type MacroCall, readMacros } from './read-row-macros.js';

/** What follows the prefix in the name of a macro that lists rows or tags. */
const ROW_MACRO = /^(?:SNAPSHOT|HASH)_(?!.*(?:EXCLU|EXCUS|EXEMPT|IGNORE|SKIP))/;
const PREFIX_IN_DEFINITION = /#\s*define\s+(\w*?)(?:SNAPSHOT|HASH)_\w*(?:FRAGMENT|TAG)S?\(/g;

interface HeaderDifference {
  macro: string;
  /** In the header. Null where it lacks the macro. */
  line: number | null;
  what: 'fragment' | 'field' | 'tag' | 'group';
  /** Such as `FHealth` or `FHealth.Current`. */
  name: string;
  problem: string;
}

export interface HeaderCheck {
  header: string;
  rowsCompared: number;
  differences: HeaderDifference[];
}

interface Item {
  name: string;
  line: number;
}

/** Compares a registry with the row macros in a C++ header. */
export function checkHeader(listing: RegistryListing, header: string, source: string): HeaderCheck {
  const prefix = listing.macroPrefix ?? onlyPrefixIn(header, source);
  const isRowMacro = (name: string) =>
    name.startsWith(prefix) && ROW_MACRO.test(name.slice(prefix.length));
  const macros = readMacros(header, source, isRowMacro);
  const rowMacros = [...macros.keys()].filter(isRowMacro);
  if (rowMacros.length === 0) {
    throw new InputError(`${header} defines no ${prefix}SNAPSHOT_* or ${prefix}HASH_* macro.`);
  }
  const check: HeaderCheck = { header, rowsCompared: 0, differences: [] };

  function compare(
    { macro, line, what }: Pick<HeaderDifference, 'macro' | 'line' | 'what'>,
    listed: readonly string[],
    written: readonly Item[],
  ): void {
    const add = (name: string, problem: string, at = line) =>
      check.differences.push({ macro, line: at, what, name, problem });
    const names = written.map(({ name }) => name);
    for (const name of listed) if (!names.includes(name)) add(name, 'is missing from the header');
    const shared = [...new Set(names)].filter((name) => listed.includes(name));
    const inOrder = longestInOrder(shared, listed);
    const placeIn = (list: readonly string[], name: string) =>
      list[0] === name ? 'first' : `after ${list[list.indexOf(name) - 1]}`;
    for (const [at, { name, line }] of written.entries()) {
      if (names.indexOf(name) < at) add(name, 'is in the header twice', line);
      else if (!listed.includes(name)) add(name, 'is missing from the registry', line);
      else if (!inOrder.includes(name)) {
        const places = `${placeIn(names, name)} in the header, ${placeIn(listed, name)} in the registry`;
        add(name, `is out of order: ${places}`, line);
      }
    }
  }

  const sides = [
    ['SNAPSHOT', listing.snapshot, listing.snapshotTags],
    ['HASH', listing.hash, listing.hashTags],
  ] as const;
  for (const [side, groups, tags] of sides) {
    const ofSide = rowMacros.filter((name) => name.startsWith(`${prefix}${side}_`));
    // A header may write `spawnPoint` as SPAWNPOINT or as SPAWN_POINT.
    const plain = (name: string) => name.replace(/[\W_]|S$/g, '').toUpperCase();
    const macroFor = (ending: string) => {
      const name = `${prefix}${side}_${ending}`;
      return ofSide.find((other) => plain(other) === plain(name)) ?? name;
    };
    const tagMacro = macroFor('TAG');
    const rowsByMacro = new Map(
      Object.entries(groups).map(([group, rows]) => [
        macroFor(`${group.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toUpperCase()}_FRAGMENT`),
        rows,
      ]),
    );
    const used = new Set([tagMacro, ...rowsByMacro.keys()]);
    const rowsIn = (macro: string) =>
      rowsOf(macros, macro, (inner) => !rowsByMacro.has(inner) && !!used.add(inner));
    const lineOf = (macro: string) => macros.get(macro)?.line ?? null;

    function compareGroup(
      macro: string,
      listed: Record<string, string[]>,
      rows: MacroCall[],
    ): void {
      const fragments = rows.map(({ args, line }) => ({ name: args[0], line }));
      compare({ macro, line: lineOf(macro), what: 'fragment' }, Object.keys(listed), fragments);
      for (const { args, line } of rows) {
        const [fragment, ...fields] = args;
        if (!Object.hasOwn(listed, fragment)) continue;
        check.rowsCompared++;
        const full = (field: string) => `${fragment}.${field}`;
        const written = fields.map((field) => ({ name: full(field), line }));
        compare({ macro, line, what: 'field' }, listed[fragment].map(full), written);
      }
    }

    for (const [macro, listed] of rowsByMacro) compareGroup(macro, listed, rowsIn(macro));
    const writtenTags = rowsIn(tagMacro).flatMap(({ args, line }) =>
      args.map((name) => ({ name, line })),
    );
    compare({ macro: tagMacro, line: lineOf(tagMacro), what: 'tag' }, tags, writtenTags);
    for (const macro of ofSide.filter((name) => !used.has(name))) {
      compareGroup(
        macro,
        {},
        rowsOf(macros, macro, () => false),
      );
    }

    // The engine goes through this macro, so a group that it leaves out has no effect.
    const all = macroFor('FRAGMENT');
    if (!macros.has(all)) continue;
    const reached = new Set<string>();
    rowsOf(macros, all, (inner) => !!reached.add(inner));
    for (const [name, listed] of rowsByMacro) {
      if (reached.has(name) || !macros.has(name) || Object.keys(listed).length === 0) continue;
      check.differences.push({
        macro: all,
        line: lineOf(all),
        what: 'group',
        name,
        problem: 'is missing from the header',
      });
    }
  }
  return check;
}

function onlyPrefixIn(header: string, source: string): string {
  const prefixes = new Set([...source.matchAll(PREFIX_IN_DEFINITION)].map(([, prefix]) => prefix));
  if (prefixes.size > 1) {
    throw new InputError(
      `${header} has row macros that start with ${[...prefixes].join(' and ')}. ` +
        "Name the right prefix as the registry's macroPrefix.",
    );
  }
  return [...prefixes][0] ?? '';
}

/** A macro's rows, with those of the macros in it that `follows` accepts. */
function rowsOf(
  macros: ReadonlyMap<string, Macro>,
  name: string,
  follows: (inner: string) => boolean,
  outer: readonly string[] = [],
): MacroCall[] {
  if (outer.includes(name)) return [];
  // A list of fields that several rows share may be a macro too.
  const fieldsOf = (arg: string) => macros.get(arg)?.calls.map((call) => call.name) ?? [arg];
  const { calls, parameters }: Omit<Macro, 'line'> = macros.get(name) ?? {
    calls: [],
    parameters: [],
  };
  return calls.flatMap((call) => {
    // Code further down may define the parameter's name as a macro, to use the rows.
    const isInner =
      (macros.has(call.name) || call.args.some((arg) => parameters.includes(arg))) &&
      !parameters.includes(call.name);
    if (isInner)
      return follows(call.name) ? rowsOf(macros, call.name, follows, [...outer, name]) : [];
    return call.args.length > 0 ? [{ ...call, args: call.args.flatMap(fieldsOf) }] : [];
  });
}

/** The most names that keep their order, so that one which has moved is named alone. */
function longestInOrder(names: readonly string[], order: readonly string[]): string[] {
  const longest = (runs: string[][]) => runs.reduce((a, b) => (b.length > a.length ? b : a), []);
  const runs: string[][] = [];
  for (const name of names) {
    const before = runs.filter((run) => order.indexOf(run[run.length - 1]) < order.indexOf(name));
    runs.push([...longest(before), name]);
  }
  return longest(runs);
}

export function describeHeaderCheck({ header, rowsCompared, differences }: HeaderCheck): string {
  const lines = differences.map(
    ({ macro, line, what, name, problem }) =>
      `${header}${line === null ? '' : `:${line}`}: ${macro}: ${what} ${name} ${problem}.`,
  );
  const verdict =
    differences.length > 0
      ? `The registry and ${header} have ${counted(differences.length, 'difference')}.`
      : `The registry and ${header} agree on ${counted(rowsCompared, 'row')} and on their tags.`;
  return [...lines, verdict].map(plainText).join('\n');
}
