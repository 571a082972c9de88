import type { Dice } from '../contract/dice.js';
import type { TimedCommand, Trial } from '../contract/scenario.js';
import { isInput } from '../contract/subject.js';
import type { Executor } from '../play/executor.js';
import type { RemotePlayer } from '../play/player.js';
import { InputError } from '../plumbing/input-error.js';

const MOVE_RATES = [0.1, 0.5, 1, 1];

/**
 * Legal commands for a trial of peers with roles. A peer that plays alone may wait for ever for the
 * other's messages, so these are chosen while both play, under the trial's own delays.
 */
export async function playInPair(
  executor: Executor,
  trial: Trial,
  dice: Dice,
): Promise<TimedCommand[]> {
  const { subject } = executor.loaded;
  const inputs = trial.scenario.commands.filter((command) => isInput(subject, command));
  const scenario = { ...trial.scenario, commands: inputs, differences: [] };
  const rate = dice.pick(MOVE_RATES);
  let commands = inputs;
  // Any other throw ends the choosing, and the comparison will meet it too.
  const { illegal } = await executor.use(
    { ...trial, engine: undefined, scenario },
    { isolation: 'warm', observesFromTick: Infinity },
    async (peers) => {
      commands = [...inputs];
      const match = await peers.start({ ...scenario, commands });
      const first = match.players[0] as RemotePlayer;
      const askWhatIsLegal = () =>
        first.legalCommands().catch(({ message }) => {
          throw new InputError(
            `legalCommands() failed on tick ${first.tick} of a match: ${message}`,
          );
        });
      for (let tick = 1; tick <= scenario.ticks; tick++) {
        const legal = dice.chance(rate) ? await askWhatIsLegal() : [];
        const place = commands.findLastIndex((command) => command.tick <= tick) + 1;
        if (legal.length > 0) commands.splice(place, 0, { tick, ...dice.pick(legal) });
        await match.advanceTo(tick);
      }
      return undefined;
    },
  );
  // A message can arrive between the choice and its turn.
  return commands.filter((command) => !illegal.includes(command));
}
