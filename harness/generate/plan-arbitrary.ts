import type * as fc from 'fast-check';
import type { Property } from '../contract/property.js';
import type { Scenario } from '../contract/scenario.js';
import type { LoadedSubject } from '../load/loaded-subject.js';

export function planArbitrary(
  { properties }: LoadedSubject,
  property: string,
  scenario: Scenario,
): fc.Arbitrary<unknown> {
  const { plan } = properties.find(({ name }) => name === property) as Property;
  return typeof plan === 'function' ? plan(scenario) : plan;
}
