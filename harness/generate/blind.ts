import { Dice } from '../contract/dice.js';
import { isProcessDifference } from '../contract/differences.js';
import type { Trial } from '../contract/scenario.js';
import { settingsForBatch } from '../differences/table.js';
import type { LoadedSubject } from '../load/load-subject.js';
import { generateTrial } from './generate-trial.js';
import type { Batch, IsWanted, NumberedTrial, TrialSettings, TrialSource } from './trial-source.js';

const DIFFERENCE_RATE = 0.7;
/** An earlier match costs as much as a third peer. */
const HISTORY_RATE = 0.3;
/** The batches of a default run. They have every built-in replaced; later ones vary that too. */
const FIRST_BATCHES = 4;
/** Warm peers can share a stale cache. So in the first batches a used one sometimes meets a new one. */
const SCENARIOS_PER_NEW_PEER = 8;

/** Generates each scenario from the seed alone. */
export class BlindSource implements TrialSource {
  /** @param methods The simulation's. */
  constructor(
    private readonly loaded: LoadedSubject,
    private readonly settings: TrialSettings,
    private readonly methods: readonly string[],
  ) {}

  async *trials(batch: Batch, isWanted: IsWanted): AsyncIterable<NumberedTrial> {
    for (let scenario = batch.firstScenario; scenario < batch.endScenario; scenario++) {
      for (const property of this.settings.properties) {
        if (!(await isWanted(property, scenario))) continue;
        const trial = this.trialAt(batch, property, scenario);
        const newFirstPeer =
          trial.scenario.history.length > 0 &&
          property === this.loaded.properties[0].name &&
          scenario % SCENARIOS_PER_NEW_PEER === SCENARIOS_PER_NEW_PEER - 1 &&
          batch.number < FIRST_BATCHES;
        yield { trial, scenario, options: { newFirstPeer } };
      }
    }
  }

  trialAt(batch: Batch, property: string, scenario: number): Trial {
    const { loaded, settings, methods } = this;
    const { seed, defect, exact, engine } = settings;
    const batchDice = new Dice(`${seed}/batch ${batch.number}`);
    const dice = new Dice(`${seed}/${property}/${scenario}`);
    const differences = settings.differences.filter((difference) => {
      if (isProcessDifference(difference))
        return batchDice.chance(DIFFERENCE_RATE) || batch.number < FIRST_BATCHES;
      if (difference !== 'history') return dice.chance(DIFFERENCE_RATE);
      // Only here can the first peer be on its very first match.
      return dice.chance(HISTORY_RATE) || scenario === batch.firstScenario;
    });
    const modes = Object.keys(loaded.subject.modes ?? {});
    const environment = settingsForBatch(batch.number);
    const recipe = { differences, environment, mode: modes[scenario % modes.length], methods };
    return { ...generateTrial(loaded, property, recipe, dice), defect, exact, engine };
  }
}
