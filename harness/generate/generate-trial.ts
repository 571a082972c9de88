import type * as fc from 'fast-check';
import type { Dice } from '../contract/dice.js';
import type { Scenario, Trial } from '../contract/scenario.js';
import type { LoadedSubject } from '../load/load-subject.js';
import { propertyNamed } from '../load/load-subject.js';
import type { GivenMatch } from './generate-scenario.js';
import { generateScenario, type Recipe } from './generate-scenario.js';

/** A scenario for the property, with the property's own choices. */
export function generateTrial(
  loaded: LoadedSubject,
  property: string,
  recipe: Recipe,
  dice: Dice,
  given?: GivenMatch,
): Pick<Trial, 'property' | 'scenario' | 'plan'> {
  const injectsFaults = propertyNamed(loaded, property).injectsFaults;
  const scenario = generateScenario(loaded, { ...recipe, injectsFaults }, dice, given);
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
