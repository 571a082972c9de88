import type { Scenario } from '../contract/scenario.js';
import type { FieldLab } from './field-lab.js';

const SCENARIOS_PER_TYPE_MAX = 20;

/**
 * The command types whose absence made no scenario end in another state.
 * @param outcomes Scenario → its last digest.
 */
export async function findIdleCommands(
  lab: FieldLab,
  types: readonly string[],
  outcomes: ReadonlyMap<Scenario, number>,
): Promise<string[]> {
  const idle = new Set(types);
  for (const type of types) {
    const using = [...outcomes].filter(([{ commands }]) =>
      commands.some((one) => one.type === type),
    );
    for (const [scenario, digest] of using.slice(0, SCENARIOS_PER_TYPE_MAX)) {
      const commands = scenario.commands.filter((one) => one.type !== type);
      await lab.play({ ...scenario, commands }, async (player) => {
        await player.advanceTo(scenario.ticks);
        if (player.latest.digest !== digest) idle.delete(type);
      });
      if (!idle.has(type)) break;
    }
  }
  return [...idle];
}
