import { createRegistry, type Registry, RegistryError } from '../../ecs/index.js';
import { type Commands, type Feature, PHASES, type System } from './feature.js';
import type { Rule } from './rule.js';

/** Features, put together. One serves any number of matches. */
export interface Ruleset {
  readonly features: readonly Feature[];
  readonly registry: Registry;
  readonly rules: ReadonlyMap<Rule, Rule>;
  readonly phases: readonly (readonly { name: string; run: System }[])[];
  readonly commands: Commands;
  readonly localCommands: Commands;
  readonly faults: Commands;
}

function merge<Value>(tables: readonly (Readonly<Record<string, Value>> | undefined)[]) {
  const merged: Record<string, Value> = {};
  for (const [name, value] of tables.flatMap((table) => Object.entries(table ?? {}))) {
    if (Object.hasOwn(merged, name)) {
      throw new RegistryError(name, 'is declared by two features', 'Rename one');
    }
    merged[name] = value;
  }
  return merged;
}

export function createRuleset(features: readonly Feature[]): Ruleset {
  const rules = new Map<Rule, Rule>();
  for (const { rule, wrap } of features.flatMap(({ replaces = [] }) => replaces)) {
    rules.set(rule, wrap(rules.get(rule) ?? rule));
  }
  return {
    features,
    registry: createRegistry({
      kinds: features.flatMap(({ kinds = [] }) => kinds),
      attachments: features.flatMap(({ attachments = [] }) => attachments),
      worldFragments: features.flatMap(({ worldFragments = [] }) => worldFragments),
      parts: features.flatMap(({ parts = [] }) => parts),
      overrides: features.flatMap(({ overrides = [] }) => overrides),
    }),
    rules,
    phases: PHASES.map((phase) =>
      Object.entries(merge(features.map(({ systems }) => systems?.[phase]))).map(
        ([name, system]) => ({ name, run: (rules.get(system) ?? system) as System }),
      ),
    ),
    commands: merge(features.map(({ commands }) => commands)),
    localCommands: merge(features.map(({ localCommands }) => localCommands)),
    faults: merge(features.map(({ faults }) => faults)),
  };
}
