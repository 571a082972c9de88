import type { Dice } from '../contract/dice.js';
import type { Trial } from '../contract/trial.js';
import type { LoadedSubject } from '../load/loaded-subject.js';
import { generateScenario, type Recipe } from './generate-scenario.js';
import { planArbitrary } from './plan-arbitrary.js';

/** A scenario for the property, with the property's own choices. */
export function generateTrial(
  loaded: LoadedSubject,
  property: string,
  recipe: Recipe,
  dice: Dice,
): Pick<Trial, 'property' | 'scenario' | 'plan'> {
  const injectsFaults = loaded.properties.find(({ name }) => name === property)?.injectsFaults;
  const scenario = generateScenario(loaded, { ...recipe, injectsFaults }, dice);
  const plan = dice.draw(planArbitrary(loaded, property, scenario), `The plan of ${property}`);
  return { property, scenario, plan };
}
