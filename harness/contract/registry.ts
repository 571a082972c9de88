/** Fragment → its fields, in order. */
type Rows = Record<string, string[]>;

/** One field, tag or flag of one kind of entity. */
export interface RegisteredField {
  /** `Fragment.Field`, or the name of a tag or flag. Several kinds may have it. */
  name: string;
  /** Its pattern in `state()`, such as `agents.*.FMoving.Goal`. No two fields share one. */
  path: string;
  /** Whether a snapshot holds it. If not, a restore works it out again. */
  saved: boolean;
  /** Whether peers must agree on it. If not, it is presentation, and is not in `state()`. */
  simulation: boolean;
}

/** What a simulation saves and hashes. `listRegistry` of `lockcheck/ecs` makes one. */
export interface RegistryListing {
  /** Group → rows. */
  snapshot: Record<string, Rows>;
  hash: Record<string, Rows>;
  snapshotTags: string[];
  hashTags: string[];
  /** Name → reason. */
  excludedFragments: Record<string, string>;
  excludedFields: Record<string, string>;
  /** World-level state, such as counters and pools. */
  world: Rows;
  /** How the names of the engine's row macros start. Default: the only such prefix in its header. */
  macroPrefix?: string;
  /** What `lockcheck audit` examines. */
  fields: RegisteredField[];
}

/** What a simulation has seen on every tick since its first `surveyFields`. */
export interface FieldSurvey {
  /** For each watched field, whether any entity has had another value than its default. */
  leftDefault: boolean[];
  /** A message for each piece of state that is not registered, with the fix. */
  findings: string[];
}
