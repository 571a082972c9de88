import { DIFFERENCES, type Difference } from '../contract/differences.js';
import type { MatchScript, Scenario } from '../contract/scenario.js';
import type { EnvironmentSettings } from '../differences/settings.js';

const SETTING_NEEDS: Record<keyof EnvironmentSettings, Difference> = {
  locale: 'locale',
  timezone: 'timezone',
  clockRate: 'clock',
  clockOffsetMs: 'clock',
};

/** Drops what belongs to a difference that is off, and puts the differences in their usual order. */
export function withoutUnusedParts(scenario: Scenario): Scenario {
  const has = (difference: Difference) => scenario.differences.includes(difference);
  const settings = Object.entries(scenario.environment).filter(([key]) =>
    has(SETTING_NEEDS[key as keyof EnvironmentSettings]),
  );
  const earlier = ({ localCommands, ...match }: MatchScript) =>
    has('local-commands') && localCommands?.length ? { ...match, localCommands } : match;
  return {
    ...scenario,
    differences: [...new Set([...DIFFERENCES.filter(has), ...scenario.differences.toSorted()])],
    environment: Object.fromEntries(settings),
    localCommands: has('local-commands') ? scenario.localCommands : [],
    frames: has('frames') ? scenario.frames : [],
    history: has('history') ? scenario.history.map(earlier) : [],
  };
}
