import type * as fc from 'fast-check';
import type { Dice } from '../contract/dice.js';
import type { Scenario, Trial } from '../contract/scenario.js';
import type { LoadedSubject } from '../load/load-subject.js';
import { propertyNamed } from '../load/load-subject.js';
import { withFaults } from './generate-scenario.js';

/** A scenario as one property checks it: with faults if it takes any, and with its own choices. */
export function generateTrial(
  loaded: LoadedSubject,
  property: string,
  plain: Scenario,
  hasRoles: boolean,
  dice: Dice,
): Pick<Trial, 'property' | 'scenario' | 'plan'> {
  const { injectsFaults } = propertyNamed(loaded, property);
  const scenario = injectsFaults ? withFaults(loaded, plain, hasRoles, dice) : plain;
  const plan = dice.draw(planArbitrary(loaded, property, scenario), `The plan of ${property}`);
  return { property, scenario, plan };
}

export function planArbitrary(
  loaded: LoadedSubject,
  property: string,
  scenario: Scenario,
): fc.Arbitrary<unknown> {
  const { plan } = propertyNamed(loaded, property);
  return typeof plan === 'function' ? plan(scenario) : plan;
}
