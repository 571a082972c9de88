import { Dice } from '../../contract/dice.js';
import { hasRoles } from '../../contract/simulation.js';
import { generateScenario } from '../../generate/generate-scenario.js';
import { generateTrial } from '../../generate/generate-trial.js';
import type { Pass, Shrinker } from './shrinker.js';

/** Few failures need more commands than this, so a longer case may be a local minimum. */
const COMMANDS_PLAUSIBLE = 3;
/** The longer the case, the likelier that is. Cutting a rival costs about as much as this. */
const SCENARIOS_PER_SPARE_COMMAND = 25;
/** New scenarios are blind, and so will not follow a long chain, unless legal moves lead along it. */
const COMMANDS_MAX = 20;
/** As many as the search that found the failure had. */
const SCENARIOS_MAX = 200;

/**
 * Looks for the same failure among new, shorter scenarios: with other seeds, and with the same types
 * of command or with other legal moves.
 *
 * @param cut Shrinks a rival roughly, to see whether it is any better.
 */
export async function searchShorter(shrinker: Shrinker, cut: Pass): Promise<void> {
  const { loaded } = shrinker.executor;
  const { legalCommands } = loaded.subject;
  const roles = hasRoles(new Set(shrinker.outcome?.methods));
  const spare = () => shrinker.scenario.commands.length - COMMANDS_PLAUSIBLE;
  const budget = () => Math.min(SCENARIOS_MAX, spare() * SCENARIOS_PER_SPARE_COMMAND);
  if (!legalCommands && shrinker.scenario.commands.length > COMMANDS_MAX) return;
  const rivals = function* (first: number) {
    const { commands, differences, environment, mode } = shrinker.scenario;
    // Generated commands can be cut afterwards. Legal moves mostly cannot.
    const commandsMax = legalCommands ? commands.length - 1 : 2 * commands.length;
    const limits = { types: commands.map(({ type }) => type), commandsMax };
    const recipe = { differences, environment, mode, hasRoles: roles, limits };
    for (let index = first; index < budget(); index++) {
      const dice = new Dice(`shorter/${index}`);
      const scenario = generateScenario(loaded, recipe, dice);
      yield generateTrial(loaded, shrinker.best.property, scenario, roles, dice);
    }
  };
  for (let next = 0; next < budget() && shrinker.maySearch; ) {
    await shrinker.detour(async (rival) => {
      const place = await rival.firstOf(rivals(next));
      next =
        place < 0 ? Infinity : next + place + (legalCommands ? 1 : SCENARIOS_PER_SPARE_COMMAND);
      if (place >= 0) await cut(rival);
    });
  }
}
