import type { RegisteredField, RegistryListing } from '../contract/registry.js';
import type { FieldVerdict } from './audit-report.js';
import { fieldNamesIn } from './registry.js';
import type { Witness } from './trace-influence.js';

export interface Visibility {
  movesDigest: boolean;
  movesHash: boolean;
}

export interface ModeEvidence {
  name: string;
  /** Undefined for a subject without modes. */
  mode: string | undefined;
  isUnhashed(path: string): boolean;
  results: ReadonlyMap<number, Visibility>;
}

interface Evidence {
  modes: readonly ModeEvidence[];
  survivals: ReadonlyMap<number, boolean>;
  leftDefault: ReadonlySet<number>;
  witnesses: ReadonlyMap<string, Witness>;
}

function problemsOf({ path, simulation }: RegisteredField, seen: Visibility, mode: ModeEvidence) {
  const problems = simulation
    ? [
        !seen.movesDigest &&
          'is missing from state() or stateBytes(), so peers are not compared on it.',
        !seen.movesHash &&
          !mode.isUnhashed(path) &&
          `does not move the hash (${mode.name}). Hash it, or list it in unhashed.`,
      ]
    : [
        seen.movesDigest && 'is presentation, but is in state().',
        seen.movesHash && `is presentation, but moves the hash (${mode.name}).`,
      ];
  return problems.filter(Boolean).map((problem) => `${path} ${problem}`);
}

export function findProblems({ fields }: RegistryListing, evidence: Evidence): string[] {
  const { modes, survivals, witnesses } = evidence;
  const problems = modes.flatMap((mode) =>
    [...mode.results].flatMap(([index, seen]) => problemsOf(fields[index], seen, mode)),
  );
  for (const [index, survives] of survivals) {
    if (!survives) problems.push(`${fields[index].path} does not survive a snapshot.`);
  }
  for (const { name, simulation } of fields) {
    const witness = !simulation && witnesses.get(name);
    if (witness)
      problems.push(`${name} is presentation, but ${witness.changed.name} depends on it.`);
  }
  return problems;
}

/** A field passes a check only if it does so on every kind to which the check applies. */
export function judgeFields(registry: RegistryListing, evidence: Evidence): FieldVerdict[] {
  const { modes, survivals, leftDefault, witnesses } = evidence;
  const inRows = new Set([...fieldNamesIn(registry.snapshot), ...fieldNamesIn(registry.hash)]);
  const indexed = registry.fields.map((field, index) => ({ ...field, index }));
  return [...new Set(indexed.map(({ name }) => name))].map((name) => {
    const all = indexed.filter((field) => field.name === name);
    const simulation = all.filter((field) => field.simulation);
    const saved = all.filter((field) => field.saved);
    const holds = (fields: typeof all, { results }: ModeEvidence, check: keyof Visibility) =>
      fields.length > 0 ? fields.every(({ index }) => results.get(index)?.[check] === true) : null;
    const movesHash = modes.map((mode) => {
      const hashed = simulation.filter(({ path }) => !mode.isUnhashed(path));
      return [mode.name, holds(hashed, mode, 'movesHash')];
    });
    return {
      name,
      inRow: inRows.has(name),
      saved: saved.length > 0,
      simulation: simulation.length > 0,
      reached: modes.every(({ results }) => all.every(({ index }) => results.has(index))),
      survivesSnapshot: saved.length > 0 ? saved.every(({ index }) => survivals.get(index)) : null,
      movesDigest: holds(simulation, modes[0], 'movesDigest'),
      movesHash: Object.fromEntries(movesHash),
      leavesDefault: all.some(({ index }) => leftDefault.has(index)),
      changes: witnesses.get(name)?.changed.name ?? null,
    };
  });
}
