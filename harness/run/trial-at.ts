import { Dice } from '../contract/dice.js';
import { isProcessDifference } from '../contract/differences.js';
import type { Trial } from '../contract/trial.js';
import { settingsForBatch } from '../differences/settings.js';
import { generateTrial } from '../generate/generate-trial.js';
import type { LoadedSubject } from '../load/loaded-subject.js';
import type { Batch } from './batches.js';
import type { RunSettings } from './settings.js';

const DIFFERENCE_RATE = 0.7;
/** An earlier match costs as much as a third peer. */
const HISTORY_RATE = 0.3;
/** The batches of a default run. They have every built-in replaced; later ones vary that too. */
export const FIRST_BATCHES = 3;

/** The trial of one scenario index. It depends on the seed, and on nothing that was played. */
export function trialAt(
  loaded: LoadedSubject,
  settings: RunSettings,
  methods: readonly string[],
  batch: Batch,
  index: number,
): Trial {
  const { seed, defect, exact, engine } = settings;
  const batchDice = new Dice(`${seed}/${batch.property}/batch ${batch.number}`);
  const dice = new Dice(`${seed}/${batch.property}/${index}`);
  const differences = settings.differences.filter((difference) => {
    if (isProcessDifference(difference))
      return batchDice.chance(DIFFERENCE_RATE) || batch.number < FIRST_BATCHES;
    if (difference !== 'history') return dice.chance(DIFFERENCE_RATE);
    // Only here is the first peer sure to be on its very first match.
    return dice.chance(HISTORY_RATE) || index === batch.firstScenario;
  });
  const modes = Object.keys(loaded.subject.modes ?? {});
  const place = loaded.properties.findIndex(({ name }) => name === batch.property);
  const recipe = {
    differences,
    environment: settingsForBatch(batch.number + FIRST_BATCHES * place),
    mode: modes[index % modes.length],
    methods,
  };
  return { ...generateTrial(loaded, batch.property, recipe, dice), defect, exact, engine };
}
