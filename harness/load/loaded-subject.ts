import type { Property } from '../contract/property.js';
import type { Subject } from '../contract/subject.js';
import type { LabelSlots } from './label-slots.js';

/** A subject that is bundled, checked and ready to play. */
export interface LoadedSubject {
  subject: Subject;
  /** The built-in name, or the module's absolute path. */
  source: string;
  bundlePath: string;
  runtimePath: string;
  /** The built-in properties, then the subject's own. The first plays a scenario plainly. */
  properties: readonly Property[];
  labels: LabelSlots;
}
