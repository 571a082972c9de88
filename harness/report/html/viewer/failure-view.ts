// What the page holds of one failure. It is written into the page as JSON, for the viewer to read.

export type Sides<Value> = [Value, Value];

/** One key of the state. Moments share the rows that are alike, so a row is named by its index. */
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

export interface MapEntity {
  path: string;
  /** Null on a side that does not have it. */
  points: Sides<Point | null>;
  differs?: true;
}

export interface Moment {
  tick: number;
  /** Such as "peer 1, restored". */
  sides: Sides<string>;
  /** Missing where the simulation has no hash of its own. */
  hashes?: Sides<string>;
  hashDiffers: boolean;
  root: number;
  entities: MapEntity[];
  entitiesCut: number;
}

export const CATEGORIES = [
  'commands',
  'faults',
  'detections',
  'snapshots',
  'restores',
  'repairs',
  'calls',
] as const;

export interface TimelineEvent {
  tick: number;
  category: (typeof CATEGORIES)[number];
  text: string;
  /** Where a click on it leads: for a repair or a restore, to the first state after it. */
  stop: number;
}

/** A place of the slider. A tick with a repair may have two moments, and so two stops. */
export interface Stop {
  tick: number;
  moment?: Moment;
  /** Such as "after the repair". */
  label?: string;
  /** Why it has no moment, or why its states still differ. */
  note?: string;
}

export interface FailureView {
  stops: Stop[];
  /** The stop on which the page opens. */
  start: number;
  rows: Row[];
  events: TimelineEvent[];
  /** The first is the failure itself. */
  flags: { stop: number; label: string }[];
  path: string | null;
}

/** Whether `path` is `ancestor` or lies below it. */
export function isWithin(path: string | null, ancestor: string): boolean {
  return path !== null && (path === ancestor || path.startsWith(`${ancestor}.`));
}
