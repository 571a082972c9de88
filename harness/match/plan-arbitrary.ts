import type * as fc from 'fast-check';
import type { Scenario } from '../scenario/scenario.js';
import type { LoadedSubject } from '../subject/loaded-subject.js';
import type { Property } from './property.js';

export function planArbitrary(
  { properties }: LoadedSubject,
  property: string,
  scenario: Scenario,
): fc.Arbitrary<unknown> {
  const { plan } = properties.find(({ name }) => name === property) as Property;
  return typeof plan === 'function' ? plan(scenario) : plan;
}
