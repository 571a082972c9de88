import { InputError } from '../../input-error.js';
import { showValue } from '../../state/show-value.js';
import type { Simulation } from '../../subject/simulation.js';
import type { Subject } from '../../subject/subject.js';

function methodsOf(simulation: object): string[] {
  const names = new Set<string>();
  for (let owner = simulation; owner && owner !== Object.prototype; ) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      if (typeof value === 'function') names.add(name);
    }
    owner = Object.getPrototypeOf(owner);
  }
  // A field hides a method of the same name further up.
  return [...names].filter((name) => typeof Reflect.get(simulation, name) === 'function');
}

export function requireMethods(methods: ReadonlySet<string>, needed: string[]): void {
  const missing = needed.filter((method) => !methods.has(method));
  if (missing.length > 0) {
    throw new InputError(`The simulation has no ${missing.join('(), no ')}() method.`);
  }
}

/** The names of the simulation's methods, once it is known to have those that it needs. */
export function checkSimulation(simulation: Simulation, subject: Subject): string[] {
  if (typeof simulation !== 'object' || simulation === null) {
    throw new InputError(`create() must return a simulation, not ${showValue(simulation).text}.`);
  }
  const methods = methodsOf(simulation);
  const needed = ['apply', 'step', 'state'];
  if (Object.keys(subject.localCommands ?? {}).length > 0) needed.push('applyLocal');
  if (Object.keys(subject.faults ?? {}).length > 0) needed.push('injectFault');
  if (methods.includes('send')) needed.push('receive');
  requireMethods(new Set(methods), needed);
  return methods;
}

export function checkHash(hash: unknown): number | bigint | string {
  if (typeof hash === 'number' || typeof hash === 'bigint' || typeof hash === 'string') return hash;
  throw new InputError(
    `hash() must return a number, a bigint or a string, not ${showValue(hash).text}.`,
  );
}
