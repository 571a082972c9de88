import { Dice } from '../../contract/dice.js';
import { commandCount } from '../../contract/scenario.js';
import { generateTrial } from '../../generate/generate-trial.js';
import type { Shrinker } from './shrinker.js';

/** Few failures need more commands than this, so a longer case may be a local minimum. */
const COMMANDS_PLAUSIBLE = 3;
const SCENARIOS_PER_SPARE_COMMAND = 25;
const COMMANDS_MAX = 20;
const SCENARIOS_MAX = 200;

/** Looks for the same failure among new, shorter scenarios of the same command types. */
export async function searchShorter(
  shrinker: Shrinker,
  cut: (shrinker: Shrinker) => Promise<void>,
): Promise<void> {
  const { executor } = shrinker;
  const methods = shrinker.outcome?.methods;
  // New scenarios are blind: they are neither legal nor likely to follow a long chain.
  if (executor.loaded.subject.legalCommands || shrinker.scenario.commands.length > COMMANDS_MAX)
    return;
  const budget = () =>
    Math.min(
      SCENARIOS_MAX,
      (shrinker.scenario.commands.length - COMMANDS_PLAUSIBLE) * SCENARIOS_PER_SPARE_COMMAND,
    );
  for (let index = 0; index < budget(); index++) {
    const { commands, differences, environment, mode } = shrinker.scenario;
    const limits = { types: commands.map(({ type }) => type), commandsMax: 2 * commands.length };
    const recipe = { differences, environment, mode, methods, limits };
    const rival = shrinker.fork();
    const dice = new Dice(`shorter/${index}`);
    if (
      !(await rival.attempt(generateTrial(executor.loaded, shrinker.best.property, recipe, dice)))
    )
      continue;
    await cut(rival);
    if (commandCount(rival.scenario) < commandCount(shrinker.scenario))
      await shrinker.attempt(rival.best);
    // Cutting a rival costs about as much as this many scenarios.
    index += SCENARIOS_PER_SPARE_COMMAND;
  }
}
