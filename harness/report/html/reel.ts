// What the page holds of one failure. It is written into the page as JSON, for the player to read.

export type Sides<Value> = [Value, Value];

/** One key of the state. Frames share the rows that are alike, so a row is named by its index. */
export interface Row {
  key: string;
  /** One text where both sides show the same. */
  texts: string[];
  bits?: Sides<string | undefined>;
  differs?: true;
  /** Only one side has it, so all below it differs too. */
  isOneSided?: true;
  children?: number[];
  /** How many children were left out for size. */
  cut?: number;
}

export type Point = [x: number, y: number];

export interface Mark {
  path: string;
  /** Null on a side that does not have it. */
  points: Sides<Point | null>;
  differs?: true;
}

export interface Frame {
  tick: number;
  /** Such as "peer 1, restored". */
  sides: Sides<string>;
  /** Missing where the simulation has no hash of its own. */
  hashes?: Sides<string>;
  hashDiffers: boolean;
  root: number;
  marks: Mark[];
  marksCut: number;
}

export const LANES = ['commands', 'faults', 'snapshots', 'repairs', 'calls'] as const;

export interface TimelineEvent {
  tick: number;
  lane: (typeof LANES)[number];
  text: string;
}

/** A place of the slider. A tick with a repair has two frames, and so two stops. */
export interface Stop {
  tick: number;
  frame?: Frame;
}

export interface Reel {
  stops: Stop[];
  rows: Row[];
  events: TimelineEvent[];
  /** The first is the failure itself, where the slider starts. */
  flags: { stop: number; label: string }[];
  path: string | null;
}

/** Whether `path` is `ancestor` or lies below it. */
export function isWithin(path: string | null, ancestor: string): boolean {
  return path !== null && (path === ancestor || path.startsWith(`${ancestor}.`));
}
