import { Dice } from '../contract/dice.js';
import { isProcessDifference } from '../contract/differences.js';
import type { Trial } from '../contract/scenario.js';
import { settingsForBatch } from '../differences/table.js';
import type { PlayableSubject } from '../play/executor.js';
import type { GivenMatch } from './generate-scenario.js';
import { generateTrial } from './generate-trial.js';
import type { Batch, TrialSettings } from './trial-source.js';

const DIFFERENCE_RATE = 0.7;
/** An earlier match costs as much as a third peer. */
const HISTORY_RATE = 0.3;
/** The batches of a default run. They have every built-in replaced; later ones vary that too. */
const FIRST_BATCHES = 4;
const EARLY_SCENARIOS = 8;

/** Chooses a numbered trial's differences, environment and mode, whichever source its match is from. */
export class TrialBuilder {
  /** @param methods The simulation's. */
  constructor(
    readonly loaded: PlayableSubject,
    readonly settings: TrialSettings,
    readonly methods: readonly string[],
  ) {}

  /** A match that is rare, or real, gets one chance. So no difference is left off by luck. */
  trialAround(batch: Batch, property: string, scenario: number, given: GivenMatch): Trial {
    return this.trialAt(batch, property, scenario, given, true);
  }

  trialAt(
    batch: Batch,
    property: string,
    scenario: number,
    given?: GivenMatch,
    isRare = false,
  ): Trial {
    const { loaded, settings, methods } = this;
    const { seed, defect, exact, engine } = settings;
    const batchDice = new Dice(`${seed}/batch ${batch.number}`);
    const dice = new Dice(`${seed}/${property}/${scenario}`);
    const differences = settings.differences.filter((difference) => {
      // Only at first can the first peer be on its very first match.
      if (difference === 'history')
        return dice.chance(HISTORY_RATE) || scenario === batch.firstScenario;
      if (!isProcessDifference(difference)) return dice.chance(DIFFERENCE_RATE) || isRare;
      return batchDice.chance(DIFFERENCE_RATE) || batch.number < FIRST_BATCHES || isRare;
    });
    const environment = settingsForBatch(batch.number);
    const recipe = {
      differences,
      environment,
      mode: this.modeOf(scenario),
      methods,
      isShort: batch.isShort || scenario < EARLY_SCENARIOS,
      isFirst: scenario === 0,
    };
    return { ...generateTrial(loaded, property, recipe, dice, given), defect, exact, engine };
  }

  modeOf(scenario: number): string | undefined {
    const modes = Object.keys(this.loaded.subject.modes ?? {});
    return modes[scenario % modes.length];
  }
}
