import { DEFAULT_DIFFERENCES, type Difference } from './differences.js';
import type { Subject } from './subject.js';

export const ticksOf = (subject: Subject): number => subject.ticks ?? 300;
export const checkpointTicksOf = (subject: Subject): number => subject.checkpointTicks ?? 10;
export const runsOf = (subject: Subject): number => subject.runs ?? 200;

/** The differences that the subject claims to tolerate. */
export function differencesOf({ differences = { except: [] } }: Subject): Difference[] {
  if (!('except' in differences)) return [...differences];
  return DEFAULT_DIFFERENCES.filter((difference) => !differences.except.includes(difference));
}

/** The path patterns that the subject's hash knowingly leaves out in this mode. */
export function unhashedOf(subject: Subject, mode: string | undefined): string[] {
  const ofMode = mode === undefined ? undefined : subject.modes?.[mode]?.unhashed;
  return Object.keys({ ...subject.unhashed, ...ofMode });
}
