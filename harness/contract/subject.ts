import type * as fc from 'fast-check';
import type { Difference } from './differences.js';
import { DEFAULT_DIFFERENCES, DIFFERENCES } from './differences.js';
import type { Property } from './property.js';
import type { RegistryListing } from './registry.js';
import { NETWORK_FAULTS, type Session, sessionOf } from './session.js';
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

/** A built-in difference, or one of the subject's own. */
export type DifferenceName = Difference | (string & {});

/** Path pattern → reason. `*` matches one segment, and a pattern covers all below it. */
type ReasonsByPattern = Readonly<Record<string, string>>;

// A game's own class, which the harness only hands back. Give the parameter its type.
// biome-ignore lint/suspicious/noExplicitAny: a type parameter is fixed before `create` is read.
type Untyped = any;

/** With no table, the commands are whatever `legalCommands` gives. */
type Replicated<Commands extends CommandTable, Inputs extends CommandTable> = [
  keyof Commands,
  keyof Inputs,
] extends [never, never]
  ? Command<string, Untyped>
  : CommandOf<Commands> | CommandOf<Inputs>;

/** How a match starts, which may be said first; or a command, the hash after a tick, or both. */
type RecordingLine =
  | { seed?: number; setup?: unknown; mode?: string }
  | { tick: number; type?: string; args?: unknown; hash?: number | bigint | string };

/** What `defineSubject` takes. */
interface SubjectDefinition<
  Commands extends CommandTable,
  Locals extends CommandTable,
  Faults extends CommandTable,
  Setup,
  Inputs extends CommandTable,
> {
  /** Names the corpus folder and the report. */
  name: string;
  /** The game's own replay or protocol version. Under `--against`, play may change only if it does. */
  version?: string | number;
  /** It may be left out where there are `legalCommands` or `inputs`. */
  commands?: Commands;
  create(
    peer: Peer<Setup>,
  ): Awaitable<Simulation<Replicated<Commands, Inputs>, CommandOf<Locals>, CommandOf<Faults>>>;
  /** Name → arbitrary of a value that is held: `apply` gets each on every tick. */
  inputs?: Inputs;
  /** The commands that may be played now. Play draws from these alone. It must change nothing. */
  legalCommands?(simulation: Untyped): Awaitable<readonly Command[]>;
  /** Whether the match has ended. It then gets no more commands or ticks. */
  isOver?(simulation: Untyped): Awaitable<boolean>;
  /** Turns one of the game's own replay files into the lines of a recording, for `--from`. */
  readRecording?(bytes: Uint8Array, fileName: string): Awaitable<Iterable<RecordingLine> | string>;
  /** Tests the game's own netcode: each command goes to one peer, and the network has faults. */
  session?: Session;
  /** Under `local-player`, the peers are any two of this many players. Default: 2. */
  players?: number;
  /** Match settings, equal on both peers. */
  setup?: fc.Arbitrary<Setup>;
  /** Commands for one peer only. They may use `ref`, not `fresh`. */
  localCommands?: Locals;
  /** Faults for `injectFault`. They may use `ref`, not `fresh`. */
  faults?: Faults;
  /** Kind → labels that exist from tick 0. */
  labels?: Readonly<Record<string, readonly string[]>>;
  /** The longest match. By default a match gets longer while that reaches something new. */
  ticks?: number;
  /** Ticks between checkpoints. Default: 10. */
  checkpointTicks?: number;
  /** Scenarios per property, shared among the modes. Default: 200, 1,800 for a session, or fewer for a heavy game. */
  runs?: number;
  /** Scenarios that the guided search may try. Default: it grows with the runs. */
  explore?: number;
  /** Name → description of further ways in which the second peer differs. See `peer.differences`. */
  ownDifferences?: Readonly<Record<string, string>>;
  /** What the simulation must tolerate. Default: every difference that needs no `peer.fp`. */
  differences?: readonly DifferenceName[] | { except: readonly DifferenceName[] };
  /** State in which peers may differ, which is not read at all. */
  ignore?: ReasonsByPattern;
  /** State that `hash()` knowingly leaves out. */
  unhashed?: ReasonsByPattern;
  /** Named configurations, all of which are run. Each adds to `unhashed`. */
  modes?: Readonly<Record<string, { unhashed?: ReasonsByPattern }>>;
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

/** One simulation, and what the harness may do to it. */
export interface Subject<
  Commands extends CommandTable = CommandTable,
  Locals extends CommandTable = CommandTable,
  Faults extends CommandTable = CommandTable,
  Setup = unknown,
  Inputs extends CommandTable = NoCommands,
> extends SubjectDefinition<Commands, Locals, Faults, Setup, Inputs> {
  commands: Commands;
}

type NoCommands = Record<never, never>;

/** Describes a simulation. Make the result your module's default export. */
export function defineSubject<
  Commands extends CommandTable = NoCommands,
  Locals extends CommandTable = NoCommands,
  Faults extends CommandTable = NoCommands,
  Setup = undefined,
  Inputs extends CommandTable = NoCommands,
>(
  subject: SubjectDefinition<Commands, Locals, Faults, Setup, Inputs>,
): Subject<Commands, Locals, Faults, Setup, Inputs> {
  return subject as Subject<Commands, Locals, Faults, Setup, Inputs>;
}

export const COMMAND_LISTS = ['commands', 'localCommands', 'faults'] as const;
export type CommandList = (typeof COMMAND_LISTS)[number];

/** The arbitraries of one of a scenario's lists. A change of an input is one of its `commands`. */
export function tableOf(subject: Subject, list: CommandList): CommandTable {
  return { ...subject[list], ...(list === 'commands' && subject.inputs) };
}

export const isInput = ({ inputs = {} }: Subject, { type }: Command) => Object.hasOwn(inputs, type);

/** How long a match is where nothing calls for a longer one. A session gains more from many than from long ones. */
export const ticksOf = ({ ticks, session }: Subject): number => ticks ?? (session ? 180 : 300);
export const checkpointTicksOf = (subject: Subject): number => subject.checkpointTicks ?? 10;
/** A netcode bug may show in only one session of 200, and nine times as many will hardly miss it. */
export const runsOf = ({ runs, session }: Subject): number => runs ?? (session ? 1800 : 200);

/** The differences that the subject claims to tolerate. */
export function differencesOf(subject: Subject): string[] {
  const { differences = { except: [] }, ownDifferences, session } = subject;
  const faults = session ? sessionOf(subject).network : [];
  if (!('except' in differences)) return [...new Set([...differences, ...faults])];
  // A session's peers are always different players.
  const left = [...differences.except, ...(session ? ['local-player'] : [])];
  const usual = [...DEFAULT_DIFFERENCES, ...Object.keys(ownDifferences ?? {}), ...faults];
  return usual.filter((difference) => !left.includes(difference));
}

/** Every difference that a run of the subject can have. */
export function knownDifferencesOf({ ownDifferences, session }: Subject): string[] {
  return [...DIFFERENCES, ...Object.keys(ownDifferences ?? {}), ...(session ? NETWORK_FAULTS : [])];
}

export function tolerates(subject: Subject, differences: readonly string[]): boolean {
  const tolerated = differencesOf(subject);
  return differences.every((difference) => tolerated.includes(difference));
}

/** The path patterns that the subject's hash knowingly leaves out in this mode. */
export function unhashedOf(subject: Subject, mode: string | undefined): string[] {
  const ofMode = mode === undefined ? undefined : subject.modes?.[mode]?.unhashed;
  return Object.keys({ ...subject.unhashed, ...ofMode });
}
