import type { Engine } from '../drivers/find-engine.js';
import type { Scenario } from './scenario.js';

/** Everything that decides one check of one property. A case is a trial in a file. */
export interface Trial {
  property: string;
  scenario: Scenario;
  plan: unknown;
  defect: string | undefined;
  exact: boolean;
  /** What runs the second peer, where that is another engine. */
  engine: Engine | undefined;
}
