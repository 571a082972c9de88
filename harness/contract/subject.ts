import type * as fc from 'fast-check';
import type { Difference } from './differences.js';
import { DEFAULT_DIFFERENCES } from './differences.js';
import type { Property } from './property.js';
import type { RegistryListing } from './registry.js';
import type { Awaitable, Command, Peer, Simulation } from './simulation.js';

/** Command type → arbitrary of its arguments. */
export type CommandTable = Record<string, fc.Arbitrary<unknown>>;

/** The union of the commands that a table generates. */
export type CommandOf<Table extends CommandTable> = {
  [Type in keyof Table & string]: Command<
    Type,
    Table[Type] extends fc.Arbitrary<infer Args> ? Args : never
  >;
}[keyof Table & string];

/** Path pattern → reason. `*` matches one segment, and a pattern covers all below it. */
type Unhashed = Readonly<Record<string, string>>;

/** One simulation, and what the harness may do to it. */
export interface Subject<
  Commands extends CommandTable = CommandTable,
  Locals extends CommandTable = CommandTable,
  Faults extends CommandTable = CommandTable,
  Setup = unknown,
> {
  /** Names the corpus folder and the report. */
  name: string;
  commands: Commands;
  create(
    peer: Peer<Setup>,
  ): Awaitable<Simulation<CommandOf<Commands>, CommandOf<Locals>, CommandOf<Faults>>>;
  /** Match settings, equal on both peers. */
  setup?: fc.Arbitrary<Setup>;
  /** Commands for one peer only. They may use `ref`, not `fresh`. */
  localCommands?: Locals;
  /** Faults for `injectFault`. They may use `ref`, not `fresh`. */
  faults?: Faults;
  /** Kind → labels that exist from tick 0. */
  labels?: Readonly<Record<string, readonly string[]>>;
  /** The longest scenario. Default: 300. */
  ticks?: number;
  /** Ticks between checkpoints. Default: 10. */
  checkpointTicks?: number;
  /** Scenarios per property, shared among the modes. Default: 200. */
  runs?: number;
  /** What the simulation must tolerate. Default: every difference that needs no `peer.fp`. */
  differences?: readonly Difference[] | { except: readonly Difference[] };
  /** State that `hash()` knowingly leaves out. */
  unhashed?: Unhashed;
  /** Named configurations, all of which are run. Each adds to `unhashed`. */
  modes?: Readonly<Record<string, { unhashed?: Unhashed }>>;
  /** Situations that a run must reach. */
  probes?: readonly string[];
  /** Name → description of bugs planted on purpose. */
  defects?: Readonly<Record<string, string>>;
  /** Properties to check beside the three built-in ones. */
  properties?: readonly Property[];
  /** What is saved and hashed, for `lockcheck registry` and `lockcheck audit`. */
  registry?: RegistryListing;
  /** Programs that must be on the PATH, such as a compiler. Cases record them. */
  requires?: readonly string[];
}

type NoCommands = Record<never, never>;

/** Describes a simulation. Make the result your module's default export. */
export function defineSubject<
  Commands extends CommandTable,
  Locals extends CommandTable = NoCommands,
  Faults extends CommandTable = NoCommands,
  Setup = undefined,
>(subject: Subject<Commands, Locals, Faults, Setup>): Subject<Commands, Locals, Faults, Setup> {
  return subject;
}

export const ticksOf = (subject: Subject): number => subject.ticks ?? 300;
export const checkpointTicksOf = (subject: Subject): number => subject.checkpointTicks ?? 10;
export const runsOf = (subject: Subject): number => subject.runs ?? 200;

/** The differences that the subject claims to tolerate. */
export function differencesOf({ differences = { except: [] } }: Subject): Difference[] {
  if (!('except' in differences)) return [...differences];
  return DEFAULT_DIFFERENCES.filter((difference) => !differences.except.includes(difference));
}

export function tolerates(subject: Subject, differences: readonly string[]): boolean {
  const tolerated: string[] = differencesOf(subject);
  return differences.every((difference) => tolerated.includes(difference));
}

/** The path patterns that the subject's hash knowingly leaves out in this mode. */
export function unhashedOf(subject: Subject, mode: string | undefined): string[] {
  const ofMode = mode === undefined ? undefined : subject.modes?.[mode]?.unhashed;
  return Object.keys({ ...subject.unhashed, ...ofMode });
}
