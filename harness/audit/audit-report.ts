/** One field over all the kinds that have it. Null means that the question does not apply. */
export interface FieldVerdict {
  name: string;
  /** Whether it is in a row of the registry, and not a tag, a flag or world-level state. */
  inRow: boolean;
  saved: boolean;
  simulation: boolean;
  /** Whether it could be changed on every kind. If not, the next three are false or null. */
  reached: boolean;
  survivesSnapshot: boolean | null;
  movesDigest: boolean | null;
  /** By mode. Null where `unhashed` covers it. A subject without modes has the key `default`. */
  movesHash: Record<string, boolean | null>;
  leavesDefault: boolean;
  /** Another field that a change to this one went on to change. */
  changes: string | null;
}

/** A field that changes play, and that a mode's hash leaves out. */
export interface BlindSpot {
  name: string;
  /** The kinds on which the hash leaves it out, as patterns of state paths. */
  paths: string[];
  /** Whether the hash does hold it on some other kind. */
  hashedElsewhere: boolean;
  /** From a change to the first tick with another hash. Null if none came while it was watched. */
  ticksUntilNoticed: number | null;
  /** How many other fields the change had reached when the watching ended. */
  fieldsChanged: number;
}

export interface Share {
  passed: number;
  of: number;
}

export interface Totals {
  surviveSnapshot: Share;
  moveDigest: Share;
  moveHash: Record<string, Share>;
  leaveDefault: Share;
  changeAnother: Share;
}

/** What `lockcheck audit --json` writes. */
export interface AuditReport {
  format: 1;
  subject: string;
  seed: number;
  runs: number;
  /** `fail` with any problem; else `inconclusive` with a field not reached or an idle command. */
  verdict: 'pass' | 'fail' | 'inconclusive';
  problems: string[];
  /** How the simulation failed after a field was changed. A game may well refuse corrupt state. */
  notes: string[];
  /** For the fields in the registry's rows. */
  totals: Totals;
  /** For tags, flags and world-level state. */
  otherTotals: Totals;
  /** Command type → whether it changed the outcome of some scenario. */
  commands: Record<string, boolean>;
  /** By mode. Those that the hash takes longest to notice come first. */
  blindSpots: Record<string, BlindSpot[]>;
  fields: FieldVerdict[];
}

export function totalsOf(fields: readonly FieldVerdict[], modes: readonly string[]): Totals {
  const share = (answer: (field: FieldVerdict) => boolean | null): Share => {
    const answers = fields.map(answer).filter((one) => one !== null);
    return { passed: answers.filter(Boolean).length, of: answers.length };
  };
  return {
    surviveSnapshot: share((field) => field.survivesSnapshot),
    moveDigest: share((field) => field.movesDigest),
    moveHash: Object.fromEntries(modes.map((mode) => [mode, share((one) => one.movesHash[mode])])),
    leaveDefault: share((field) => (field.saved ? field.leavesDefault : null)),
    changeAnother: share((field) => (field.saved && field.simulation ? !!field.changes : null)),
  };
}
